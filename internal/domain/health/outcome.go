// Package health turns calls into a skill's health record, and decides from that
// record when the sweeper changes the skill's state. It reads no clock: time is passed in.
package health

import (
	"slices"

	"skillshub/api"
)

// Outcome is how a call counts.
type Outcome string

// The ways in which a call counts.
const (
	Success Outcome = "success"
	// Refusal is a skill's correct answer to a request that it cannot serve.
	Refusal Outcome = "refusal"
	Failure Outcome = "failure"
)

// Classify returns how a skill's reply counts. declared is the list of errors in its manifest.
func Classify(status api.Status, code string, declared []api.DeclaredError) Outcome {
	switch status {
	case api.StatusOK, api.StatusInProgress:
		return Success
	case api.StatusTimeout:
		return Failure
	case api.StatusError:
	}
	switch api.Code(code) {
	case api.CodeInvalidParam, api.CodeSkillRefused:
		return Refusal
	case api.CodeInternal, api.CodeUnavailable, api.CodeSkillTimeout:
		return Failure
	default:
		if len(declared) == 0 || slices.ContainsFunc(declared, func(e api.DeclaredError) bool { return e.Code == code }) {
			return Refusal
		}
		return Failure
	}
}
