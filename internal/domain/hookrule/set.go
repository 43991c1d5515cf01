package hookrule

import (
	"cmp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

const rememberedGates = 1 << 14

// Dangerous is a category, and the name of the built-in hook that parks its
// calls until an admin of the whole hub saves another hook under that name.
const Dangerous = "dangerous"

// Phase is the hooks that can change or stop one step, in order.
type Phase struct{ Changes, Guards []*Hook }

// Set is every hook of a hub, sorted into its steps. It never changes.
type Set struct {
	// Stored leaves out the built-in hook.
	Stored        []*Hook
	Before, After Phase
	Caches        []*Hook
	// Agent holds the phase of each of an agent's events.
	Agent map[string]*Phase
	// Observers holds, by event, the hooks that are only told.
	Observers map[string][]*Hook

	approvers []*Hook
	// builtIn is nil once it has been replaced.
	builtIn *Hook
	gates   *lru.Cache[string, bool]
}

// NewSet sorts hooks into their steps.
func NewSet(stored []*Hook) *Set {
	s := &Set{Stored: stored, Observers: map[string][]*Hook{}, Agent: map[string]*Phase{
		api.EventMessage: {}, api.EventBeforeModel: {}, api.EventAfterModel: {},
	}}
	s.gates, _ = lru.New[string, bool](rememberedGates) // fails only for a size below 1
	if !slices.ContainsFunc(stored, func(h *Hook) bool { return h.Name == Dangerous }) {
		s.builtIn = &Hook{Hook: api.Hook{Name: Dangerous, Action: api.Action{Type: api.ActionApprove, Message: "the skill's category is dangerous"}}}
	}
	for _, hook := range slices.SortedFunc(slices.Values(stored), func(a, b *Hook) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
	}) {
		s.add(hook)
	}
	return s
}

func (s *Set) add(hook *Hook) {
	phase := cmp.Or(s.Agent[hook.Event], &s.After)
	if hook.Event == api.EventTaskStart || hook.Event == api.EventBeforeCall {
		phase = &s.Before
	}
	switch kind := hook.Action.Type; {
	case hook.observes():
		s.Observers[hook.Event] = append(s.Observers[hook.Event], hook)
	case kind == api.ActionCache:
		s.Caches = append(s.Caches, hook)
	case kind == api.ActionSet || kind == api.ActionRedact:
		phase.Changes = append(phase.Changes, hook)
	default:
		phase.Guards = append(phase.Guards, hook)
	}
	if hook.Action.Type == api.ActionApprove {
		s.approvers = append(s.approvers, hook)
	}
}

// Default returns the built-in hook if it parks the calls of a category, or nil.
func (s *Set) Default(category string) *Hook {
	if strings.EqualFold(category, Dangerous) {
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

// MayPark reports whether any call to a release could need approval. describe is
// called only for a digest that is new to this set.
func (s *Set) MayPark(digest, category string, describe func() *api.EventSkill) bool {
	if s.Default(category) != nil || len(s.approvers) == 0 {
		return s.Default(category) != nil
	}
	gated, known := s.gates.Get(digest)
	if !known {
		subject := describe()
		gated = slices.ContainsFunc(s.approvers, func(h *Hook) bool {
			return access.Patterns(h.Namespaces).Match(subject.Namespace) && (h.when == nil || h.when.mayHold(subject))
		})
		s.gates.Add(digest, gated)
	}
	return gated
}
