package hookrule

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
)

const maxMessage = 1000

// Compile checks everything in a hook but its name, and lists every fault. A hook
// with faults comes back broken: it fails on every event in its namespaces. So a
// stored guard that this release cannot read stops calls, and is never skipped.
func Compile(spec api.Hook) (*Hook, []api.Fault) {
	c := &checker{Hook: &Hook{Hook: spec}, faults: access.Patterns(spec.Namespaces).Check("/namespaces")}
	if !slices.Contains(allEvents, spec.Event) {
		c.unknown("/event", "event", spec.Event, slices.Sorted(slices.Values(allEvents)))
	}
	if spec.When != "" {
		c.when = c.compile("/when", spec.When, true)
	}
	if action, known := actions[spec.Action.Type]; known {
		c.checkEvent(action)
		c.checkFields(action)
		c.step = action.compile(c, spec.Action)
	} else {
		c.unknown("/action/type", "action", spec.Action.Type, slices.Sorted(maps.Keys(actions)))
	}
	if len(c.faults) > 0 {
		c.when, c.broken = nil, api.Refuse(api.CodeInvalidRequest, c.faults...)
	}
	return c.Hook, c.faults
}

// Restore compiles a stored hook, which may come back broken.
func Restore(id string, spec api.Hook) *Hook {
	hook, _ := Compile(spec)
	hook.ID = id
	return hook
}

// checker collects a hook's faults while its parts are compiled.
type checker struct {
	*Hook
	faults []api.Fault
}

func (c *checker) fault(pointer, code, format string, args ...any) {
	c.faults = append(c.faults, api.Faultf(pointer, code, format, args...))
}

func (c *checker) require(present bool, field, example string) {
	if !present {
		c.fault("/action/"+field, "required", "%s needs %s", c.Action.Type, example)
	}
}

func (c *checker) checkLength(field, text string, limit int) {
	if len(text) > limit {
		c.fault("/action", "too_long", "the %s has %d bytes: shorten it to %d", field, len(text), limit)
	}
}

func (c *checker) unknown(pointer, what, given string, known []string) {
	if nearest := jsonyaml.Nearest(given, known); nearest != "" {
		c.fault(pointer, "enum", "there is no %s %.70q: write %q", what, given, nearest)
	} else {
		c.fault(pointer, "enum", "there is no %s %.70q: give one of %q", what, given, known)
	}
}

func (c *checker) checkEvent(action action) {
	if slices.Contains(allEvents, c.Event) && !slices.Contains(action.events, c.Event) {
		c.fault("/action/type", "not_allowed", "%s cannot act at %s: use one of the events %q", c.Action.Type, c.Event, action.events)
	}
}

// checkFields refuses a field that the action would ignore, since its author expects it to have an effect.
func (c *checker) checkFields(action action) {
	var given map[string]json.RawMessage
	encoded, _ := json.Marshal(c.Action) // it was decoded from JSON
	_ = json.Unmarshal(encoded, &given)
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if field != "type" && !slices.Contains(action.fields, field) {
			c.fault("/action/"+field, "not_allowed", "%s does not use %s: it takes %s", c.Action.Type, field, strings.Join(action.fields, ", "))
		}
	}
}
