package api

import "encoding/json"

// HeaderVersion tells a skill which of its versions is being called.
const HeaderVersion = "Skillshub-Version"

// InvokeRequest is what a skill's endpoint receives.
type InvokeRequest struct {
	RequestID string          `json:"request_id,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Context   map[string]any  `json:"context,omitempty"`
}

// Values of context.mode on the hub's own test calls. A skill must have no side effects in these modes.
const (
	ModeSmoke     = "smoke"
	ModeSelfCheck = "self_check"
)

// Status says how a call ended, or that it has not.
type Status string

// The statuses of an envelope.
const (
	StatusOK         Status = "ok"
	StatusError      Status = "error"
	StatusTimeout    Status = "timeout"
	StatusInProgress Status = "in_progress"
)

// Envelope is a skill's reply.
type Envelope struct {
	RequestID   string          `json:"request_id,omitempty"`
	TraceID     string          `json:"trace_id,omitempty"`
	Status      Status          `json:"status"`
	Result      json.RawMessage `json:"result,omitempty"`
	Code        string          `json:"code,omitempty"`
	Message     string          `json:"message,omitempty"`
	TaskID      string          `json:"task_id,omitempty"`
	ProgressURL string          `json:"progress_url,omitempty"`
	Progress    *float64        `json:"progress,omitempty"`
}
