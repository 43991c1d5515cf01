package hookrule

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"skillshub/api"
)

// actions registers every type of action.
var actions = map[string]action{
	api.ActionApprove: approveAction,
	api.ActionCache:   cacheAction,
	api.ActionDeny:    denyAction,
	api.ActionQuota:   quotaAction,
	api.ActionRedact:  redactAction,
	api.ActionScript:  scriptAction,
	api.ActionSet:     setAction,
	api.ActionWebhook: webhookAction,
}

var (
	beforeEvents = []string{api.EventTaskStart, api.EventBeforeCall}
	afterEvents  = []string{api.EventAfterCall, api.EventError, api.EventTaskEnd}
	agentEvents  = []string{api.EventMessage, api.EventBeforeModel, api.EventAfterModel}
	// pastEvents report what has already happened, so they can only be observed.
	pastEvents = []string{api.EventPublished, api.EventStateChanged, api.EventRolloutEnded, api.EventApprovalRequested}
	allEvents  = slices.Concat(beforeEvents, afterEvents, agentEvents, pastEvents)
)

// action describes one type of action.
type action struct {
	// events are those at which it may run, and fields are the JSON names of its settings in api.Action.
	events, fields []string
	// compile reports faults in the settings to the checker. It returns the step even
	// then, so that a broken stored hook keeps its place among the others.
	compile func(c *checker, settings api.Action) step
}

// step is what a compiled action does: it changes the event, guards it, caches or
// observes. A step that does none of these is a guard that always fails.
type step struct {
	// change edits the event, completely or not at all.
	change           func(*Event) error
	guard            func(context.Context, Effects, *Event) (Decision, error)
	caches, observes bool

	// failsOpen lets the call go on when the step fails.
	failsOpen bool
	// oncePerCall keeps a guard of on_task_start from running again for each fallback.
	oncePerCall bool
	// skipIfApproved keeps a guard from running again when an approved call resumes.
	skipIfApproved bool
	// mayPark is set for a guard that can ask for approval.
	mayPark bool
	// redaction is set for a step that hides data, which must also stay out of logs and messages.
	redaction *redaction
}

// Effects is the I/O that guards need. The hook service provides it.
type Effects interface {
	// SpendQuota counts one call, and reports whether it is within the hook's limit.
	SpendQuota(ctx context.Context, hook *Hook, key string) (windowEnds time.Time, allowed bool, err error)
	// Ask sends an event to the hook's webhook or script, and returns the answer.
	Ask(ctx context.Context, hook *Hook, e *Event, timeout time.Duration) ([]byte, error)
}

// Decision is a guard's answer. The zero Decision lets the call go on.
type Decision struct {
	// Refusal stops the call. RetryAt, if set, is when trying again can help.
	Refusal *api.Problem
	RetryAt time.Time
	// Park makes the call wait for approval.
	Park bool
}

// Refuse stops a call with the message or, if that is empty, with the hook's name and the reason.
func (h *Hook) Refuse(code api.Code, message, reason string) Decision {
	return Decision{Refusal: api.Problemf(code, "%s", cmp.Or(message, fmt.Sprintf("the hook %q %s", h.Name, reason)))}
}
