// Package hookrule checks hooks, and holds all that they do without I/O: their
// conditions, their order, and the changes that set and redact make.
//
// A call has two phases, before the skill and after it, and each of an agent's
// events is a phase of its own. In a phase, the hooks that change the payload run
// first and the guards next, each by priority and then by name. Observers, the
// webhooks and scripts that do not block, are only told.
//
// What protects a skill holds at every tier, whichever event it names: a
// fallback must not be a way round it. What is hidden from the skill that was
// called is hidden from its fallbacks, and its last phase sees their answers too.
package hookrule

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const (
	defaultExpiry  = 24 * time.Hour
	defaultTimeout = 2 * time.Second
)

// Hook is a hook that has passed every check. It is shared, and must not be changed.
type Hook struct {
	api.Hook
	// ID outlasts a replacement. Its quota is counted under it, and its secret derived from it.
	ID string

	when, key *expression
	computed  []assignment
	fields    [][]string
	patterns  []*regexp.Regexp
	// broken is why a stored hook no longer compiles.
	broken error
}

// Restore compiles a stored hook. One that this release cannot read is kept,
// broken, so that a guard does not silently open.
func Restore(id string, spec api.Hook) *Hook {
	hook, faults := Compile(spec)
	if len(faults) > 0 {
		hook = &Hook{Hook: spec, broken: api.Refuse(api.CodeInvalidRequest, faults...)}
	}
	hook.ID = id
	return hook
}

// Guards reports whether a fault in the hook stops the call.
func (h *Hook) Guards() bool {
	switch h.Action.Type {
	case api.ActionSet, api.ActionCache:
		return false
	}
	return !h.observes() && !h.IgnoreErrors
}

func (h *Hook) observes() bool {
	return (h.Action.Type == api.ActionWebhook || h.Action.Type == api.ActionScript) && !h.Action.Blocking
}

// Fires reports whether the hook acts on an event.
func (h *Hook) Fires(e *Event) (bool, error) {
	switch {
	case !h.reaches(e), h.Event == api.EventError && e.Error == nil, slices.Contains(e.Asked, h):
		return false, nil
	case h.broken != nil:
		return false, h.broken
	case h.when == nil:
		return true, nil
	}
	holds, err := h.when.holds(e)
	if err != nil && h.when.readsResult && len(e.Result) == 0 && h.follows() {
		// A call that failed has no result, which is no fault of the hook's. In doubt, hide.
		return h.Action.Type == api.ActionRedact, nil
	}
	return holds, err
}

func (h *Hook) follows() bool {
	return h.Event == api.EventAfterCall || h.Event == api.EventError || h.Event == api.EventTaskEnd
}

// reaches takes an agent's event, which is about no skill, to belong to the
// namespaces of its token.
func (h *Hook) reaches(e *Event) bool {
	within := access.Patterns(h.Namespaces)
	if e.Skill != nil {
		return within.Match(e.Skill.Namespace)
	}
	return within.Cover(access.Everywhere) || len(e.Caller.Namespaces) > 0 && within.Cover(e.Caller.Namespaces...)
}

// QuotaKey names whose quota an event spends.
func (h *Hook) QuotaKey(e *Event) (string, error) {
	if h.key == nil {
		return e.Caller.ID, nil
	}
	key, err := h.key.json(e)
	return string(key), err
}

// Expiry returns how long a call that the hook parks may wait.
func (h *Hook) Expiry() time.Duration {
	return cmp.Or(time.Duration(h.Action.ExpiresIn), defaultExpiry)
}

// Timeout returns how long a blocking hook may take.
func (h *Hook) Timeout() time.Duration {
	return cmp.Or(time.Duration(h.Action.TimeoutMS)*time.Millisecond, defaultTimeout)
}

// Runs reports whether the hook's script is this skill.
func (h *Hook) Runs(id skill.ID) bool {
	script, err := skill.ParseDependency(h.Action.Skill)
	return err == nil && script.ID.Key() == id.Key()
}
