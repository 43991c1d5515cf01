package api

import "encoding/json"

// RunnerPath is where a runner takes a ScriptCall.
const RunnerPath = "/v1/invoke"

// ScriptCall is an invoke request for a runner. It is sent as one line of JSON,
// which the package's zip may follow.
type ScriptCall struct {
	// Digest names the package's files in the runner's cache.
	Digest   string          `json:"digest"`
	Manifest json.RawMessage `json:"manifest"`
	Trust    Trust           `json:"trust"`
	// TimeoutMS is how long the hub waits, if that is less than the manifest allows.
	TimeoutMS int64 `json:"timeout_ms,omitempty"`
	// Smoke is true if the reply goes to the publisher, who may see the script's stderr.
	Smoke bool `json:"smoke,omitempty"`
	// CheckEntry has the runner first read the entry without running it, and refuse one that cannot work.
	CheckEntry bool `json:"check_entry,omitempty"`
	// Hook is set if the script runs as a hook.
	Hook    *ScriptHook   `json:"hook,omitempty"`
	Request InvokeRequest `json:"request"`
}

// ScriptHook says how a script runs as a hook.
type ScriptHook struct {
	// Function names a decorated Python function to call, in place of running the entry.
	Function string `json:"function,omitempty"`
	// ShowStderr is true if the hook's admins also own the script, and so may see its stderr.
	ShowStderr bool `json:"show_stderr,omitempty"`
}

// ScriptReply is a runner's answer for a script that it started.
type ScriptReply struct {
	Envelope
	// Stderr is the end of what a script that did not succeed wrote there. It is for the script's owners, and never its caller.
	Stderr string `json:"stderr,omitempty"`
}

// HookRaised is the code with which a runner reports that a decorated function raised an exception.
const HookRaised = "HOOK_RAISED"

// Values of NotStarted.Cause.
const (
	// CauseNoFiles asks for the same call again, with the package attached.
	CauseNoFiles = "no_files"
	// CauseBusy is temporary: the runner is full, or shutting down.
	CauseBusy = "busy"
	// CauseUnable is permanent until the runner's operator or the publisher changes something.
	CauseUnable = "unable"
	// CauseBadEntry answers CheckEntry: the script cannot work as it is written.
	CauseBadEntry = "bad_entry"
	// CauseBadCall is a call that no hub of this version would make.
	CauseBadCall = "bad_call"
)

// NotStarted is a runner's guarantee that it did not start the script.
type NotStarted struct {
	Cause   string `json:"not_started"`
	Message string `json:"message"`
}

func (n *NotStarted) Error() string { return n.Message }
