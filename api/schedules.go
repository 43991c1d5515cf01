package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"time"
)

// The states of a schedule. A schedule is stopped when its creator's token is not valid any more.
const (
	ScheduleActive  = "active"
	SchedulePaused  = "paused"
	ScheduleStopped = "stopped"
)

// Schedule calls a skill at set times, with its creator's rights.
type Schedule struct {
	Name string `json:"name,omitempty"`
	// Cron has five fields, or is like "@every 90s".
	Cron string `json:"cron"`
	// Timezone is an IANA name. The default is the hub's.
	Timezone string `json:"timezone,omitempty"`
	// Skill is "namespace/name", with "@range" if wanted.
	Skill string `json:"skill"`
	// Params may hold dates relative to the tick, such as "{{yesterday}}".
	Params  json.RawMessage `json:"params,omitempty"`
	Context map[string]any  `json:"context,omitempty"`
	// Coalesce merges all missed ticks into one run. The default is true.
	Coalesce *bool `json:"coalesce,omitempty"`
	// MisfireGraceTime is how many seconds late a tick may be noticed and still run. The default is 300.
	MisfireGraceTime Seconds `json:"misfire_grace_time,omitempty"`
	// MaxInstances limits its concurrent runs. The default is 1.
	MaxInstances int `json:"max_instances,omitempty"`
	// Retries is how often a failed run is tried again, where that is safe.
	Retries int     `json:"retries,omitempty"`
	Notify  *Notify `json:"notify,omitempty"`

	// State and the fields after it are set by the hub.
	State       string `json:"state,omitempty"`
	StateReason string `json:"state_reason,omitempty"`
	Creator     string `json:"creator,omitempty"`
	CreatorName string `json:"creator_name,omitempty"`
	Plugin      string `json:"plugin,omitempty"`
	// NextRuns previews the coming ticks, in the schedule's time zone.
	NextRuns []time.Time `json:"next_runs,omitempty"`
	// Secret signs its notifications. Lists leave it out.
	Secret string `json:"secret,omitempty"`
}

// Seconds is a Duration that is written as a number of seconds.
type Seconds Duration

// UnmarshalJSON reads what a Duration does.
func (s *Seconds) UnmarshalJSON(data []byte) error { return (*Duration)(s).UnmarshalJSON(data) }

// MarshalJSON writes a number.
func (s Seconds) MarshalJSON() ([]byte, error) { return json.Marshal(time.Duration(s).Seconds()) }

// The values of Notify.On.
const (
	NotifyAlways  = "always"
	NotifySuccess = "success"
	NotifyFailure = "failure"
)

// Notify is the webhook that is told how each run ended. A bare URL means the same as {"url": URL}.
type Notify struct {
	URL string `json:"url"`
	// On says which runs to report. The default is always.
	On string `json:"on,omitempty"`
}

// UnmarshalJSON reads an object or a URL.
func (n *Notify) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &n.URL) == nil {
		return nil
	}
	type fields Notify
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode((*fields)(n)) != nil {
		return errors.New(`notify is not a URL, or an object with "url" and "on": write one such as "https://example.com/hook"`)
	}
	return nil
}

// The states of a run. A tick is missed if it was noticed after its grace time, and skipped if an earlier
// run was still going.
const (
	RunQueued    = "queued"
	RunRunning   = "running"
	RunSucceeded = "succeeded"
	RunFailed    = "failed"
	RunUnknown   = "unknown"
	RunMissed    = "missed"
	RunSkipped   = "skipped"
)

// Run is the outcome of one tick of a schedule.
type Run struct {
	// RunID is the same over retries, so a skill can use it as its idempotency key.
	RunID       string    `json:"run_id"`
	Schedule    string    `json:"schedule"`
	ScheduledAt time.Time `json:"scheduled_at"`
	Status      string    `json:"status"`
	// Manual is true for a run that somebody asked for.
	Manual bool `json:"manual,omitempty"`
	// Coalesced counts the earlier ticks that were merged into this run.
	Coalesced int `json:"coalesced,omitempty"`
	Attempts  int `json:"attempts"`
	// RequestID is the last attempt's, for the call log.
	RequestID  string          `json:"request_id,omitempty"`
	TaskID     string          `json:"task_id,omitempty"`
	StartedAt  *time.Time      `json:"started_at,omitempty"`
	FinishedAt *time.Time      `json:"finished_at,omitempty"`
	Result     json.RawMessage `json:"result,omitempty"`
	Code       string          `json:"code,omitempty"`
	Message    string          `json:"message,omitempty"`
}

// Values of RunNotice.Event.
const (
	EventRunEnded        = "run_ended"
	EventScheduleStopped = "schedule_stopped"
)

// RunNotice is what a schedule's notify URL receives.
type RunNotice struct {
	Event string `json:"event"`
	Job   string `json:"job"`
	Skill string `json:"skill"`
	// Run's fields come with run_ended, and Reason with schedule_stopped.
	*Run
	Reason string `json:"reason,omitempty"`
}
