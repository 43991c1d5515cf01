package api

import (
	"encoding/json"
	"time"
)

// Headers on the hub's calls to a skill, beside traceparent and the three of
// Standard Webhooks.
const (
	// HeaderDelegate holds a short-lived bearer token. With it a skill can call its dependencies, and nothing
	// else, on behalf of its caller.
	HeaderDelegate = "Skillshub-Delegate"
	// HeaderDepth counts the gateway calls that led to this one. A skill that
	// calls the hub with a token of its own should pass it on.
	HeaderDepth = "Skillshub-Depth"
	// HeaderCallback holds a signed URL. A skill that answers in_progress may POST the task's later envelopes there.
	HeaderCallback = "Skillshub-Callback"
)

// GatewayRequest asks the hub to call a skill, or a capability's provider.
type GatewayRequest struct {
	// RequestID is an idempotency key: a skill that is not idempotent runs at most once for it.
	RequestID string `json:"request_id,omitempty"`
	// TraceID reaches the skill as context.trace_id.
	TraceID string          `json:"trace_id,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	// Context is passed to the skill. Its user_id keeps a user on the same version during a canary rollout.
	Context map[string]any `json:"context,omitempty"`
	// TimeoutMS is the deadline for all fallback tiers together. It never extends a skill's own timeout.
	TimeoutMS int `json:"timeout_ms,omitempty"`
	// Namespaces holds patterns of the namespaces that may provide a capability.
	Namespaces List `json:"namespaces,omitempty"`
	// Fallback may be FallbackPrompt.
	Fallback string `json:"fallback,omitempty"`
	// FoundBy is the request, in words, that the skill was chosen for. If the call succeeds, discovery learns from it.
	// The skill never receives it.
	FoundBy string `json:"found_by,omitempty"`
}

// FallbackPrompt asks for a prompt as the last tier, even if the skill's manifest has none.
const FallbackPrompt = "prompt"

// GatewayReply is the body of every gateway reply, whatever its HTTP status. It is also the state of a
// task.
type GatewayReply struct {
	Envelope
	// Content holds an imported tool's MCP content blocks, such as images, or a service's binary reply as one block.
	Content json.RawMessage `json:"content,omitempty"`
	// UpstreamStatus is the HTTP status with which an imported tool's server refused the call.
	UpstreamStatus int `json:"upstream_status,omitempty"`
	// ServedBy names the last tier that was tried.
	ServedBy *ServedBy `json:"served_by,omitempty"`
	// Attempts lists the tiers that were tried, if the first one failed.
	Attempts []Attempt `json:"attempts,omitempty"`
	// Prompt comes with FALLBACK_PROMPT. It tells the agent how to do the job without the skill.
	Prompt    string  `json:"prompt,omitempty"`
	Errors    []Fault `json:"errors,omitempty"`
	Successor string  `json:"successor,omitempty"`
	// Warnings is set if the version that was asked for is deprecated, a zombie or yanked.
	Warnings []Warning `json:"warnings,omitempty"`
	// Replayed is true if this is the stored outcome of an earlier request with the same id.
	Replayed bool `json:"replayed,omitempty"`
	// Cached is true for a result from a cache hook. Stale is true if that result was served because the call
	// failed.
	Cached bool `json:"cached,omitempty"`
	Stale  bool `json:"stale,omitempty"`
}

// ServedBy is one tier of a call. Tier 1 is the skill that was asked for, and tier 2 its first fallback
// step. For a fallback prompt, it names the skill that was asked for.
type ServedBy struct {
	Skill   string `json:"skill"`
	Version string `json:"version"`
	Tier    int    `json:"tier"`
}

// Attempt is how one tier ended.
type Attempt struct {
	ServedBy
	Status     Status  `json:"status"`
	Code       string  `json:"code,omitempty"`
	DurationMS float64 `json:"duration_ms"`
}

// Call is one row of the call log. A task gets a second row when it ends.
type Call struct {
	ID         int64     `json:"id"`
	At         time.Time `json:"at"`
	RequestID  string    `json:"request_id"`
	TraceID    string    `json:"trace_id"`
	Caller     string    `json:"caller"`
	CallerName string    `json:"caller_name"`
	// Skill and Version are those of the first tier.
	Skill      string    `json:"skill"`
	Version    string    `json:"version"`
	Status     Status    `json:"status"`
	Code       string    `json:"code,omitempty"`
	HTTPStatus int       `json:"http_status"`
	DurationMS float64   `json:"duration_ms"`
	Replayed   bool      `json:"replayed,omitempty"`
	Attempts   []Attempt `json:"attempts"`
	// Message is the start of a failure's message, after redaction. Hook names the hook that stopped the call.
	Message string `json:"message,omitempty"`
	Hook    string `json:"hook,omitempty"`
	// Params is kept only by a hub started with --log-params.
	Params json.RawMessage `json:"params,omitempty"`
}

// RolloutChange sends a share of the calls that name no version to a canary.
// 100 promotes it.
type RolloutChange struct {
	Version string `json:"version"`
	Percent int    `json:"percent"`
}

// Rollout is a canary rollout in progress, with its results so far.
type Rollout struct {
	Version         string    `json:"version"`
	Percent         int       `json:"percent"`
	Since           time.Time `json:"since"`
	Calls           int64     `json:"calls"`
	Failures        int64     `json:"failures"`
	CurrentCalls    int64     `json:"current_calls"`
	CurrentFailures int64     `json:"current_failures"`
}

// Binding is an admin's choice of provider for a capability.
type Binding struct {
	Name string `json:"name,omitempty"`
	// Skill is "namespace/name", with "@range" if wanted.
	Skill string `json:"skill"`
}

// Task is a call that ran on after its reply, or was parked for approval, as a list shows it.
type Task struct {
	TaskID  string `json:"task_id"`
	Skill   string `json:"skill"`
	Version string `json:"version"`
	Status  Status `json:"status"`
	// CreatedAt starts again when a parked call is decided.
	CreatedAt time.Time `json:"created_at"`
}
