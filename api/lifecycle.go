package api

import "time"

// UsageReport tells the hub about calls that did not go through it.
type UsageReport struct {
	Calls []ReportedCall `json:"calls"`
}

// ReportedCall is the outcome of one direct call.
type ReportedCall struct {
	// RequestID makes a report safe to repeat: each id counts once per caller.
	RequestID string `json:"request_id,omitempty"`
	// Skill is "namespace/name".
	Skill      string   `json:"skill"`
	Version    string   `json:"version,omitempty"`
	Status     Status   `json:"status"`
	Code       string   `json:"code,omitempty"`
	DurationMS *float64 `json:"duration_ms,omitempty"`
	// FoundBy is the request, in words, that the skill was chosen for. If the call succeeded, discovery learns from it.
	FoundBy string `json:"found_by,omitempty"`
}

// UsageReceipt says how many reported calls were new.
type UsageReceipt struct {
	Accepted   int `json:"accepted"`
	Duplicates int `json:"duplicates"`
}

// SweepRequest runs the sweeper now. AsOf needs DryRun.
type SweepRequest struct {
	DryRun bool       `json:"dry_run,omitempty"`
	AsOf   *time.Time `json:"as_of,omitempty"`
}

// Sweep lists what the sweeper changed, or would change.
type Sweep struct {
	Changes []Transition `json:"changes"`
}

// Transition is one skill's change of state.
type Transition struct {
	Skill  string `json:"skill"`
	From   State  `json:"from"`
	To     State  `json:"to"`
	Reason string `json:"reason"`
}

// Keeper is something that still needs a zombie, and so keeps it from being retired.
type Keeper struct {
	Kind string `json:"kind"`
	// Name is empty if the caller may not see it.
	Name string `json:"name,omitempty"`
}

// Values of Keeper.Kind.
const (
	KeeperDependent = "dependent"
	KeeperFallback  = "fallback"
	KeeperBinding   = "binding"
	KeeperHook      = "hook"
	KeeperPlugin    = "plugin"
	KeeperSchedule  = "schedule"
)

// String describes the keeper to a person: "the dependent acme/report", or "a dependent".
func (k Keeper) String() string {
	switch {
	case k.Name == "":
		return "a " + k.Kind
	case k.Kind == KeeperFallback:
		return "the fallback of " + k.Name
	}
	return "the " + k.Kind + " " + k.Name
}

// Notice is what a namespace's notify_url receives.
type Notice struct {
	Event string `json:"event"`
	Transition
	// At is when the change was made or, in a warning, when it is due.
	At time.Time `json:"at"`
	// Change comes with EventUpstreamChanged.
	Change *UpstreamChange `json:"change,omitempty"`
}

// Values of Notice.Event.
const (
	EventStateChanged = "skill_state_changed"
	EventStateWarning = "skill_state_warning"
)
