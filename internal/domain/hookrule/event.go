package hookrule

import (
	"cmp"
	"encoding/json"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Event is what hooks act on. It decodes its JSON only if a condition reads it,
// so change Params and Result through their setters.
type Event struct {
	api.Event
	params, result any
	// Redactions holds those that have fired.
	Redactions Redactions
	// Asked holds the once-per-call guards that have already passed this call, at any tier.
	Asked []*Hook
}

// Describe returns a release as hooks see it.
func Describe(of *skill.Skill, release *skill.Release, spec *api.Spec) *api.EventSkill {
	return &api.EventSkill{
		ID: of.String(), Namespace: of.Namespace, Name: of.Name, Version: release.Version.Original(), Kind: of.Kind, Level: release.Level,
		Category: spec.Category, Idempotent: spec.Idempotent, Tags: spec.Tags, Permissions: spec.Permissions,
	}
}

// Identify returns a caller as hooks see it.
func Identify(caller access.Caller) api.EventCaller {
	return api.EventCaller{ID: caller.ID, Name: caller.Name, Scopes: caller.Scopes, Namespaces: caller.Namespaces, Toolset: caller.Toolset()}
}

// SetParams replaces the params.
func (e *Event) SetParams(params json.RawMessage) { e.Params, e.params = params, nil }

// SetResult replaces the result.
func (e *Event) SetResult(result json.RawMessage) { e.Result, e.result = result, nil }

// FreeDecoded forgets the decoded form of large params, which can be many times their size. A condition that reads them
// again decodes them again.
func (e *Event) FreeDecoded() {
	const large = 2 << 10
	if len(e.Params) > large {
		e.params = nil
	}
}

type variable struct {
	kind *cel.Type
	read func(*Event) any
}

// variables declares each field of skill and caller by its full name, so that a
// misspelt one is refused when the hook is saved.
var variables = map[string]variable{
	"skill.id":          ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.ID) }),
	"skill.namespace":   ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.Namespace) }),
	"skill.name":        ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.Name) }),
	"skill.version":     ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.Version) }),
	"skill.kind":        ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.Kind) }),
	"skill.category":    ofSkill(cel.StringType, func(s *api.EventSkill) any { return types.String(s.Category) }),
	"skill.level":       ofSkill(cel.IntType, func(s *api.EventSkill) any { return types.Int(s.Level) }),
	"skill.idempotent":  ofSkill(cel.BoolType, func(s *api.EventSkill) any { return types.Bool(s.Idempotent) }),
	"skill.tags":        ofSkill(cel.ListType(cel.StringType), func(s *api.EventSkill) any { return s.Tags }),
	"skill.permissions": ofSkill(cel.ListType(cel.StringType), func(s *api.EventSkill) any { return s.Permissions }),

	"caller.id":         {cel.StringType, func(e *Event) any { return types.String(e.Caller.ID) }},
	"caller.name":       {cel.StringType, func(e *Event) any { return types.String(e.Caller.Name) }},
	"caller.scopes":     {cel.ListType(cel.StringType), func(e *Event) any { return e.Caller.Scopes }},
	"caller.toolset":    {cel.StringType, func(e *Event) any { return e.Caller.Toolset }},
	"caller.namespaces": {cel.ListType(cel.StringType), func(e *Event) any { return e.Caller.Namespaces }},

	"params":  {cel.DynType, func(e *Event) any { return decodeOnce(&e.params, e.Params) }},
	"result":  {cel.DynType, func(e *Event) any { return decodeOnce(&e.result, e.Result) }},
	"context": {cel.MapType(cel.StringType, cel.DynType), func(e *Event) any { return e.Context }},
	"error": {cel.DynType, func(e *Event) any {
		if e.Error == nil {
			return types.NullValue
		}
		return map[string]string{"code": e.Error.Code, "message": e.Error.Message}
	}},
}

func ofSkill(kind *cel.Type, read func(*api.EventSkill) any) variable {
	var none api.EventSkill
	return variable{kind, func(e *Event) any { return read(cmp.Or(e.Skill, &none)) }}
}

// ResolveName implements cel.Activation, so that an expression reads its variables from the event.
func (e *Event) ResolveName(name string) (any, bool) { return e.resolve(name, adapter{}) }

func (e *Event) resolve(name string, values adapter) (any, bool) {
	variable, found := variables[name]
	if !found {
		return nil, false
	}
	return values.NativeToValue(variable.read(e)), true
}

// Parent implements cel.Activation.
func (*Event) Parent() cel.Activation { return nil }

func decodeOnce(cache *any, raw json.RawMessage) any {
	if *cache == nil {
		*cache = decode(raw)
	}
	return *cache
}
