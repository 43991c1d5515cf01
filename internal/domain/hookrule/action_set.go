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

// setAction sets params and context, to fixed or computed values.
var setAction = action{
	events:  slices.Concat(beforeEvents, agentEvents),
	fields:  []string{"params", "context", "compute"},
	compile: compileSet,
}

// reservedKeys are the keys of a call's context that only the hub can set.
var reservedKeys = []string{"mode", "source", "job", "scheduled_at", "run_id"}

// CallersContext returns a copy of a context, without the keys that only the hub can set.
func CallersContext(given map[string]any) map[string]any {
	context := make(map[string]any, len(given)+1)
	maps.Copy(context, given)
	for _, key := range reservedKeys {
		delete(context, key)
	}
	return context
}

type setter struct {
	params   map[string]json.RawMessage
	context  map[string]any
	computed []assignment
}

// assignment is one entry of "compute".
type assignment struct {
	inContext bool
	name      string
	value     *expression
}

func compileSet(c *checker, settings api.Action) step {
	count := len(settings.Params) + len(settings.Context) + len(settings.Compute)
	c.require(count > 0, "params", `something to set, such as "params": {"limit": 10}`)
	s := setter{params: settings.Params, context: settings.Context}
	contextKeys := slices.Collect(maps.Keys(settings.Context))
	for _, target := range slices.Sorted(maps.Keys(settings.Compute)) {
		part, name, _ := strings.Cut(target, ".")
		if part != "params" && part != "context" || name == "" {
			c.fault("/action/compute", "invalid_target", `%.70q cannot be set: write "params.NAME" or "context.NAME"`, target)
			continue
		}
		if part == "context" {
			contextKeys = append(contextKeys, name)
		}
		s.computed = append(s.computed, assignment{part == "context", name, c.compile("/action/compute", settings.Compute[target], false)})
	}
	for _, key := range reservedKeys {
		if slices.Contains(contextKeys, key) {
			c.fault("/action/context", "not_allowed", "the hub owns context.%s: choose another name", key)
		}
	}
	return step{change: s.apply, failsOpen: true}
}

func (s setter) apply(e *Event) error {
	values, context := map[string]json.RawMessage{}, map[string]any{}
	maps.Copy(values, s.params)
	maps.Copy(context, e.Context)
	maps.Copy(context, s.context)
	for _, computed := range s.computed {
		value, err := computed.value.json(e)
		if err != nil {
			return err
		}
		if computed.inContext {
			context[computed.name] = decode(value)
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
