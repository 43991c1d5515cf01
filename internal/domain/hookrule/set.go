package hookrule

import (
	"cmp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

const mayParkCacheSize = 1 << 14

// Dangerous is a category of skill, and the name of the built-in hook that makes its
// calls wait for approval. A hub admin replaces that hook by saving one of the same name.
const Dangerous = "dangerous"

// IsDangerous reports whether a category is Dangerous, however it was typed.
func IsDangerous(category string) bool {
	return strings.EqualFold(strings.TrimSpace(category), Dangerous)
}

// Phase holds the hooks that can change or stop a call at one point, in order.
type Phase struct{ Changes, Guards []*Hook }

// Set is every hook of a hub, sorted into phases. It never changes.
type Set struct {
	// Stored leaves out the built-in hook.
	Stored        []*Hook
	Before, After Phase
	Caches        []*Hook
	// Agent holds the phase of each agent event.
	Agent map[string]*Phase
	// Observers holds, by event, the hooks that only get a copy of it.
	Observers map[string][]*Hook

	approvers []*Hook
	// redactors holds the redact hooks of every event, in order, since one may cut up what a later one would match.
	redactors []*Hook
	// builtIn is nil once it has been replaced.
	builtIn *Hook
	// mayPark caches the answers of MayPark.
	mayPark *lru.Cache[mayParkKey, bool]
}

// mayParkKey has the category, because a release may take that from its skill's current version.
type mayParkKey struct{ digest, category string }

// NewSet sorts hooks into their phases.
func NewSet(stored []*Hook) *Set {
	s := &Set{Stored: stored, Observers: map[string][]*Hook{}, Agent: map[string]*Phase{}}
	for _, event := range agentEvents {
		s.Agent[event] = &Phase{}
	}
	s.mayPark, _ = lru.New[mayParkKey, bool](mayParkCacheSize) // fails only for a size below 1
	if !slices.ContainsFunc(stored, func(h *Hook) bool { return h.Name == Dangerous }) {
		approve := api.Action{Type: api.ActionApprove, Message: "the skill's category is dangerous"}
		s.builtIn = &Hook{Hook: api.Hook{Name: Dangerous, Action: approve}}
	}
	for _, hook := range slices.SortedFunc(slices.Values(stored), func(a, b *Hook) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
	}) {
		s.add(hook)
	}
	return s
}

// Replace returns a set without the hooks of these names, and with others in their place. The rest are not compiled again.
func (s *Set) Replace(names []string, hooks []*Hook) *Set {
	kept := slices.DeleteFunc(slices.Clone(s.Stored), func(h *Hook) bool { return slices.Contains(names, h.Name) })
	return NewSet(append(kept, hooks...))
}

func (s *Set) add(hook *Hook) {
	phase := cmp.Or(s.Agent[hook.Event], &s.After)
	if slices.Contains(beforeEvents, hook.Event) {
		phase = &s.Before
	}
	switch {
	case hook.step.observes:
		s.Observers[hook.Event] = append(s.Observers[hook.Event], hook)
	case hook.step.caches:
		s.Caches = append(s.Caches, hook)
	case hook.step.change != nil:
		phase.Changes = append(phase.Changes, hook)
	default:
		// An unknown action also lands here, where it stops the call.
		phase.Guards = append(phase.Guards, hook)
	}
	if hook.Action.Type == api.ActionRedact {
		s.redactors = append(s.redactors, hook)
	}
	if hook.step.mayPark {
		s.approvers = append(s.approvers, hook)
	}
}

// Default returns the built-in hook if it parks the calls of a category, or nil.
func (s *Set) Default(category string) *Hook {
	if IsDangerous(category) {
		return s.builtIn
	}
	return nil
}

// Parks reports whether a call would wait for approval, if no other guard stopped it.
func (s *Set) Parks(e *Event) bool {
	return s.Default(e.Skill.Category) != nil || slices.ContainsFunc(s.approvers, func(h *Hook) bool {
		fires, _ := h.Fires(e) // the guards report a broken one
		return fires
	})
}

// HasApprovers reports whether any hook may ask for approval.
func (s *Set) HasApprovers() bool { return len(s.approvers) > 0 }

// MayPark reports whether any call to a release could need approval. describe is
// called only for a digest that is new to this set.
func (s *Set) MayPark(digest, category string, describe func() *api.EventSkill) bool {
	if s.Default(category) != nil || len(s.approvers) == 0 {
		return s.Default(category) != nil
	}
	key := mayParkKey{digest, category}
	answer, known := s.mayPark.Get(key)
	if !known {
		subject := describe()
		answer = slices.ContainsFunc(s.approvers, func(h *Hook) bool {
			return access.Patterns(h.Namespaces).Match(subject.Namespace) && (h.when == nil || h.when.mayHold(subject))
		})
		s.mayPark.Add(key, answer)
	}
	return answer
}
