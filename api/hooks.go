package api

import (
	"encoding/json"
	"time"
)

// The events of a call through the gateway.
const (
	EventTaskStart  = "on_task_start"
	EventBeforeCall = "before_skill_call"
	EventAfterCall  = "after_skill_call"
	EventError      = "on_error"
	EventTaskEnd    = "on_task_end"
	// EventApprovalRequested fires when a call starts to wait for approval.
	EventApprovalRequested = "approval_requested"
)

// The events of an agent's own loop, which it posts to the hub.
const (
	EventMessage     = "on_message"
	EventBeforeModel = "before_model_call"
	EventAfterModel  = "after_model_call"
)

// The registry's events, beside EventStateChanged.
const (
	EventPublished    = "skill_published"
	EventRolloutEnded = "rollout_ended"
)

// The types of a hook's action.
const (
	ActionDeny    = "deny"
	ActionApprove = "approve"
	ActionQuota   = "quota"
	ActionSet     = "set"
	ActionRedact  = "redact"
	ActionCache   = "cache"
	ActionWebhook = "webhook"
	ActionScript  = "script"
)

// Hook is an action that the hub takes at an event, when a condition holds.
type Hook struct {
	Name  string `json:"name,omitempty"`
	Event string `json:"event"`
	// Priority orders the hooks of one step, lowest first.
	Priority int `json:"priority,omitempty"`
	// When is a CEL condition. With none, the hook always acts.
	When   string `json:"when,omitempty"`
	Action Action `json:"action"`
	// IgnoreErrors makes a guard hook fail open: the call goes on if the hook itself fails.
	IgnoreErrors bool `json:"ignore_errors,omitempty"`
	// Namespaces holds patterns of the namespaces that the hook applies to. The default is those of the admin
	// who saves it.
	Namespaces List `json:"namespaces,omitempty"`
	// Plugin is the plugin version that provides it. The hub sets it.
	Plugin string `json:"plugin,omitempty"`
	// Secret signs its webhooks. The hub sets it, and lists leave it out.
	Secret string `json:"secret,omitempty"`
	// LastFailure is its latest failure since it was saved. The hub sets it.
	LastFailure *HookFailure `json:"last_failure,omitempty"`
}

// HookFailure says when and why a hook's condition or action failed.
type HookFailure struct {
	At      time.Time `json:"at"`
	Message string    `json:"message"`
}

// Action is what a hook does. Each type takes only its own fields.
type Action struct {
	Type string `json:"type"`
	// Message tells the caller why, for deny, approve and quota.
	Message string `json:"message,omitempty"`
	// ExpiresIn is how long an approval may wait.
	ExpiresIn Duration `json:"expires_in,omitempty"`

	// Limit is how many calls a quota allows in each Window.
	Limit  int      `json:"limit,omitempty"`
	Window Duration `json:"window,omitempty"`
	// Key is a CEL expression: calls with the same value share a quota. The default is caller.id.
	Key string `json:"key,omitempty"`

	// Params holds the values that the action "set" writes into the params.
	Params map[string]json.RawMessage `json:"params,omitempty"`
	// Context holds the values that "set" writes into the context.
	Context map[string]any `json:"context,omitempty"`
	// Compute holds CEL expressions for set, under "params.NAME" or "context.NAME".
	Compute map[string]string `json:"compute,omitempty"`

	// Fields names what redact hides, at any depth: "ssn", or "card.number".
	Fields []string `json:"fields,omitempty"`
	// Patterns holds regular expressions whose matches redact hides.
	Patterns []string `json:"patterns,omitempty"`
	// Replacement is the text that replaces a redacted value.
	Replacement string `json:"replacement,omitempty"`

	// TTL is how long cache serves a result instead of calling.
	TTL Duration `json:"ttl,omitempty"`
	// StaleIfError is how much longer it serves that result after a failure.
	StaleIfError Duration `json:"stale_if_error,omitempty"`

	URL string `json:"url,omitempty"`
	// Skill is the script skill to run, as "namespace/name@range".
	Skill string `json:"skill,omitempty"`
	// Entry is the file to run instead, in a plugin.
	Entry string `json:"entry,omitempty"`
	// Function is the function of Entry to call, for a hook that was written with @agent.hook.
	Function string `json:"function,omitempty"`
	// Blocking makes the call wait for a webhook's or a script's verdict.
	Blocking bool `json:"blocking,omitempty"`
	// TimeoutMS is how long a blocking hook may take.
	TimeoutMS int `json:"timeout_ms,omitempty"`
}

// Event is what a condition sees, what a webhook receives, and a script's params.
type Event struct {
	Event     string    `json:"event"`
	Hook      string    `json:"hook"`
	At        time.Time `json:"at"`
	RequestID string    `json:"request_id,omitempty"`
	TaskID    string    `json:"task_id,omitempty"`
	// Tier counts from 1, for a call through the gateway.
	Tier int `json:"tier,omitempty"`
	// Skill is missing from an agent's events.
	Skill  *EventSkill `json:"skill,omitempty"`
	Caller EventCaller `json:"caller"`
	// Params holds a call's params or, for the registry's events, the details.
	Params  json.RawMessage `json:"params,omitempty"`
	Context map[string]any  `json:"context,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *EventFailure   `json:"error,omitempty"`
}

// EventSkill is the version that an event is about.
type EventSkill struct {
	// ID is "namespace/name".
	ID          string   `json:"id"`
	Namespace   string   `json:"namespace"`
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Kind        Kind     `json:"kind"`
	Category    string   `json:"category"`
	Level       int      `json:"level"`
	Idempotent  bool     `json:"idempotent"`
	Tags        []string `json:"tags,omitempty"`
	Permissions []string `json:"permissions,omitempty"`
}

// EventCaller is who caused an event.
type EventCaller struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Scopes     []Scope  `json:"scopes,omitempty"`
	Namespaces []string `json:"namespaces,omitempty"`
	// Toolset is the set that the call is confined to. A call to a member's dependency or fallback has none.
	Toolset string `json:"toolset,omitempty"`
}

// EventFailure is how a call went wrong.
type EventFailure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// EventRequest is a step of an agent's own loop.
type EventRequest struct {
	Params  json.RawMessage `json:"params,omitempty"`
	Context map[string]any  `json:"context,omitempty"`
}

// The verdicts on an event.
const (
	VerdictAllow = "allow"
	VerdictDeny  = "deny"
)

// Verdict answers an agent's event. A blocking webhook or script answers with one too.
type Verdict struct {
	Verdict string `json:"verdict"`
	// Code is DENIED, QUOTA_EXCEEDED or HOOK_FAILED, with the verdict deny.
	Code    string `json:"code,omitempty"`
	Hook    string `json:"hook,omitempty"`
	Message string `json:"message,omitempty"`
	// Params and Context are as the hooks left them.
	Params  json.RawMessage `json:"params,omitempty"`
	Context map[string]any  `json:"context,omitzero"`
	// Result lets a blocking hook replace a skill's result.
	Result json.RawMessage `json:"result,omitempty"`
}
