package api

import "encoding/json"

// PublishOptions are the query parameters of POST /v1/skills.
type PublishOptions struct {
	// Endpoint overrides the manifest's.
	Endpoint string `json:"endpoint,omitempty"`
	// DryRun does everything but store the version.
	DryRun bool `json:"dry_run,omitempty"`
	// Promote makes a new major current at once.
	Promote bool `json:"promote,omitempty"`
	// Smoke is SmokeExecute to allow a smoke invoke that may have side effects.
	Smoke string `json:"smoke,omitempty"`
	// Canary starts a rollout at this percentage.
	Canary int `json:"canary,omitempty"`
	// Namespace is where a package goes. Name and Version override its own.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Version   string `json:"version,omitempty"`
	// Signature is an SSH signature file. It travels in HeaderSignature.
	Signature []byte `json:"-"`
}

// SmokeExecute is the one value of PublishOptions.Smoke.
const SmokeExecute = "execute"

// Published is the reply to a publish.
type Published struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Version   string `json:"version"`
	Digest    string `json:"digest"`
	// Current reports whether this version is now the current one. If it is
	// not, a warning says why.
	Current  bool    `json:"current"`
	Smoke    Smoke   `json:"smoke"`
	Warnings []Fault `json:"warnings"`
	// Created is false for a dry run, and for content that was already there.
	Created bool `json:"created"`
	Kind    Kind `json:"kind"`

	// The rest is for packages. Held is true until an admin releases the version.
	ArchiveDigest string    `json:"archive_digest,omitempty"`
	Findings      []Finding `json:"findings,omitzero"`
	Held          bool      `json:"held,omitempty"`
}

// Smoke says what the smoke invoke proved.
type Smoke struct {
	Level      string `json:"level"`
	Calls      int    `json:"calls"`
	DurationMS int64  `json:"duration_ms"`
	// SelfCheck is the skill's own report on its dependencies.
	SelfCheck json.RawMessage `json:"self_check,omitempty"`
}

// Values of Smoke.Level.
const (
	// SmokeNone is for a package that was scanned, and not called.
	SmokeNone = "none"
	// SmokeProtocol means that the endpoint speaks the invoke protocol.
	SmokeProtocol = "protocol"
	// SmokeListed is for an imported tool: its source lists it, and it was not called.
	SmokeListed = "listed"
	// SmokeResult means that it also gave a result that fits the output schema.
	SmokeResult = "result"
)

// Values of Problem.Reason for SMOKE_FAILED.
const (
	ReasonBlockedAddress        = "blocked_address"
	ReasonUnreachable           = "unreachable"
	ReasonTimeout               = "timeout"
	ReasonUnauthorized          = "unauthorized"
	ReasonNotFound              = "not_found"
	ReasonNotProtocol           = "not_protocol"
	ReasonAcceptedInvalidParams = "accepted_invalid_params"
	ReasonBadOutput             = "bad_output"
	ReasonSkillError            = "skill_error"
)
