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
	if outcome, standard := standardCodes[api.Code(code)]; standard {
		return outcome
	} else if len(declared) == 0 || KnownCode(code, declared) {
		return Refusal
	}
	return Failure
}

var standardCodes = map[api.Code]Outcome{
	api.CodeInvalidParam: Refusal, api.CodeSkillRefused: Refusal,
	api.CodeInternal: Failure, api.CodeUnavailable: Failure, api.CodeSkillTimeout: Failure,
}

// KnownCode reports whether an error's code is a standard one, or one that the skill declares.
func KnownCode(code string, declared []api.DeclaredError) bool {
	_, standard := standardCodes[api.Code(code)]
	return standard || slices.ContainsFunc(declared, func(e api.DeclaredError) bool { return e.Code == code })
}
