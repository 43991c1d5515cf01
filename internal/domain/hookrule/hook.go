// Package hookrule compiles hooks and holds their logic: conditions, order and
// actions. It does no I/O; a step that needs some gets it through [Effects].
//
// A call has two phases, before the skill and after it, and each agent event is a
// phase of its own. In a phase, the hooks that change the payload run first and
// the guards second, each group by priority and then by name. Observers, which
// are webhooks and scripts that do not block, only get a copy of the event.
//
// A fallback must not be a way around a hook. So a skill's guards apply whichever
// tier it serves, what is redacted for the skill that was called is redacted for
// its fallbacks, and its after phase also sees their answers.
//
// # Adding an action
//
//  1. Add its name and settings to the wire contract: api.Action and the OpenAPI document.
//  2. Write action_NAME.go, with an action value: its events, its fields, and a
//     function that checks the settings and returns the step. action_deny.go is the smallest.
//  3. Register it in the actions table in action.go.
//
// A stored hook whose action is not in the table, such as one that a newer replica
// saved, fails closed: it stops the calls in its namespaces with HOOK_FAILED.
package hookrule

import (
	"context"
	"fmt"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Hook is a compiled hook. It is shared, and must not be changed.
type Hook struct {
	api.Hook
	// ID stays the same when the hook is replaced. Quotas are counted under it, and the webhook secret is derived from it.
	ID string

	when *expression
	step step
	// broken is why the hook did not compile.
	broken error
}

// FailsClosed reports whether an error in the hook stops the call.
func (h *Hook) FailsClosed() bool { return !h.step.failsOpen && !h.IgnoreErrors }

// Fires reports whether the hook acts on an event.
func (h *Hook) Fires(e *Event) (bool, error) {
	switch {
	case !h.covers(e), h.Event == api.EventError && e.Error == nil, slices.Contains(e.Asked, h):
		return false, nil
	case h.broken != nil:
		return false, h.broken
	case h.when == nil:
		return true, nil
	}
	holds, err := h.when.holds(e)
	if err != nil && h.when.readsResult && len(e.Result) == 0 && slices.Contains(afterEvents, h.Event) {
		// A failed call has no result, which is not the hook's fault. Only a redaction fires, to be safe.
		return h.step.redaction != nil, nil
	}
	return holds, err
}

// covers reports whether an event is in the hook's namespaces. An agent event has
// no skill, so it goes by the namespaces of the caller's token.
func (h *Hook) covers(e *Event) bool {
	within := access.Patterns(h.Namespaces)
	if e.Skill != nil {
		return within.Match(e.Skill.Namespace)
	}
	return within.Cover(access.Everywhere) || len(e.Caller.Namespaces) > 0 && within.Cover(e.Caller.Namespaces...)
}

// Change runs one of a phase's Changes on an event that it fires on.
func (h *Hook) Change(e *Event) error { return h.step.change(e) }

// Guard runs one of a phase's Guards on an event that it fires on.
func (h *Hook) Guard(ctx context.Context, effects Effects, e *Event) (Decision, error) {
	if h.step.guard == nil {
		return Decision{}, fmt.Errorf("the action %.70q has no step to run", h.Action.Type)
	}
	return h.step.guard(ctx, effects, e)
}

// OncePerCall reports whether a guard that let one tier of a call through is skipped for the next.
// So is a guard of the result, which a fallback and the first tier share.
func (h *Hook) OncePerCall() bool {
	return h.step.oncePerCall && h.Event == api.EventTaskStart || slices.Contains(afterEvents, h.Event)
}

// SkipIfApproved reports whether a guard is skipped when an approved call resumes.
func (h *Hook) SkipIfApproved() bool { return h.step.skipIfApproved }
