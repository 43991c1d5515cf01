package hookrule

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// hubOwned holds the keys of a call's context that neither callers nor hooks can set.
var hubOwned = []string{"mode", "source", "job", "scheduled_at", "run_id"}

// CallersContext returns a copy of a context, without the keys that the hub owns.
func CallersContext(given map[string]any) map[string]any {
	context := make(map[string]any, len(given)+1)
	maps.Copy(context, given)
	for _, key := range hubOwned {
		delete(context, key)
	}
	return context
}

// assignment is one entry of a set action's compute.
type assignment struct {
	inContext bool
	name      string
	value     *expression
}

func (c *checker) assignments(action *api.Action) {
	owned := slices.Collect(maps.Keys(action.Context))
	for _, target := range slices.Sorted(maps.Keys(action.Compute)) {
		part, name, _ := strings.Cut(target, ".")
		if part != "params" && part != "context" || name == "" {
			c.fault("/action/compute", "invalid_target", `%.70q cannot be set: write "params.NAME" or "context.NAME"`, target)
			continue
		}
		if part == "context" {
			owned = append(owned, name)
		}
		c.computed = append(c.computed, assignment{part == "context", name, c.compile("/action/compute", action.Compute[target], false)})
	}
	for _, key := range hubOwned {
		if slices.Contains(owned, key) {
			c.fault("/action/context", "not_allowed", "the hub owns context.%s: choose another name", key)
		}
	}
}

// Change applies a set or a redact action, wholly or not at all.
func (h *Hook) Change(e *Event) error {
	if h.Action.Type == api.ActionSet {
		return h.set(e)
	}
	return h.redact(e)
}

func (h *Hook) set(e *Event) (err error) {
	values, context := map[string]json.RawMessage{}, map[string]any{}
	maps.Copy(values, h.Action.Params)
	maps.Copy(context, e.Context)
	maps.Copy(context, h.Action.Context)
	for _, computed := range h.computed {
		value, err := computed.value.json(e)
		if err != nil {
			return err
		}
		if computed.inContext {
			context[computed.name] = decodeLoosely(value)
		} else {
			values[computed.name] = value
		}
	}
	params := jsonyaml.ValueOf(e.Params)
	if len(values) > 0 && !params.IsObject() {
		return errors.New("the params are not an object")
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		params = params.With(name, jsonyaml.Value(values[name]))
	}
	if len(values) > 0 {
		e.SetParams([]byte(params))
	}
	e.Context = context
	return nil
}

func decodeLoosely(value json.RawMessage) any {
	parsed := jsonyaml.ValueOf(value)
	if parsed.IsNumber() {
		return scalar(parsed)
	}
	var decoded any
	_ = json.Unmarshal(value, &decoded) // an expression's result is valid JSON
	return decoded
}
