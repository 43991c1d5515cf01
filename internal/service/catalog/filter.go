package catalog

import (
	"cmp"
	"math/bits"
	"reflect"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/manifest"
)

// Filter narrows a list or a search. Its zero value accepts every skill.
//
// To add a filter:
//
//  1. Add its field to api.DiscoverRequest. The zero value must mean "not given". REST, MCP and the Go client then carry it.
//  2. Add its predicate below, under the field's name. If some values are invalid, refuse them in Check.
//  3. Describe it in api/openapi.yaml and server/mcp/tools.yaml, and give it a flag in cli/discover.go.
//
// A test fails for a field that has no predicate, or is missing from either YAML file.
type Filter api.DiscoverRequest

// predicates has one entry for each filter. Each runs only when its field is given.
var predicates = []predicate{
	on("Namespace", func(f *Filter, e *Entry) bool { return access.Patterns{f.Namespace}.Match(e.Namespace) }),
	on("Kind", func(f *Filter, e *Entry) bool { return e.Kind == f.Kind }),
	on("State", func(f *Filter, e *Entry) bool { return e.State == f.State }),
	on("Signed", func(f *Filter, e *Entry) bool { return e.signed() == *f.Signed }),
	on("Level", func(f *Filter, e *Entry) bool { return e.Current != nil && e.Current.Level == f.Level }),
	on("Category", func(f *Filter, e *Entry) bool { return strings.EqualFold(e.Category, f.Category) }),
	on("Capability", func(f *Filter, e *Entry) bool { return containsFold(e.Capabilities, f.Capability) }),
	// A skill that has no recorded calls passes both bounds on health.
	on("MinSuccessRate", func(f *Filter, e *Entry) bool {
		return e.Health.SuccessRate == nil || *e.Health.SuccessRate >= f.MinSuccessRate
	}),
	on("MaxP95MS", func(f *Filter, e *Entry) bool { return e.Health.P95MS == nil || *e.Health.P95MS <= f.MaxP95MS }),
	on("Tags", func(f *Filter, e *Entry) bool {
		return !slices.ContainsFunc(f.Tags, func(tag string) bool { return !containsFold(e.Tags, tag) })
	}),
	on("Permissions", func(f *Filter, e *Entry) bool {
		return !slices.ContainsFunc(e.Permissions, func(needed string) bool { return !manifest.PermissionAllowed(needed, f.Permissions) })
	}),
}

type predicate struct {
	// field is the index of its field in Filter.
	field   int
	accepts func(*Filter, *Entry) bool
}

func on(name string, accepts func(*Filter, *Entry) bool) predicate {
	field, found := reflect.TypeFor[Filter]().FieldByName(name)
	if !found {
		panic("api.DiscoverRequest has no field " + name)
	}
	return predicate{field.Index[0], accepts}
}

// Matcher tests entries against the filters that one request gives.
type Matcher struct {
	filter *Filter
	// given has bit i set if predicates[i] applies.
	given uint64
}

// Matcher works out which filters are given, once for the whole request.
func (f *Filter) Matcher() Matcher {
	m, fields := Matcher{filter: f}, reflect.ValueOf(f).Elem()
	for i, p := range predicates {
		if !fields.Field(p.field).IsZero() {
			m.given |= 1 << i
		}
	}
	return m
}

// Accepts reports whether an entry passes every given filter.
func (m Matcher) Accepts(e *Entry) bool {
	for left := m.given; left != 0; left &= left - 1 {
		if !predicates[bits.TrailingZeros64(left)].accepts(m.filter, e) {
			return false
		}
	}
	return true
}

// Rejecting returns the wire name of each given filter that an entry fails.
func (m Matcher) Rejecting(e *Entry) (names []string) {
	for i, p := range predicates {
		if m.given&(1<<i) != 0 && !p.accepts(m.filter, e) {
			name, _, _ := strings.Cut(reflect.TypeFor[Filter]().Field(p.field).Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

// kinds is listed once, since Check runs for every search.
var kinds = api.Kinds()

// Check returns a fault for each filter whose value is invalid.
func (f *Filter) Check() (faults []api.Fault) {
	if err := access.CheckPattern(cmp.Or(strings.ToLower(f.Namespace), access.Everywhere)); err != nil {
		faults = append(faults, api.Faultf("/namespace", "invalid_pattern", "%v", err))
	}
	faults = append(faults, OneOf("kind", f.Kind, kinds...)...)
	faults = append(faults, OneOf("state", f.State, api.StateActive, api.StateDeprecated, api.StateZombie, api.StateRetired)...)
	faults = append(faults, Between("level", f.Level, 0, 3)...)
	faults = append(faults, Between("min_success_rate", f.MinSuccessRate, 0, 1)...)
	faults = append(faults, Between("max_p95_ms", f.MaxP95MS, 0, 86_400_000)...)
	faults = append(faults, checkLength("tag", f.Tags)...)
	return append(faults, checkLength("permissions", f.Permissions)...)
}

func checkLength(name string, list api.List) []api.Fault {
	const maxItems = 100
	if len(list) <= maxItems {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "too_many", "%s has %d items: give at most %d", name, len(list), maxItems)}
}

func containsFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

// OneOf returns a fault if a parameter is given and is none of the choices.
func OneOf[T ~string](name string, value T, choices ...T) []api.Fault {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "enum", "%s is %.70q: give one of %q", name, value, slices.Clone(choices))}
}

// Between returns a fault if a parameter is out of range.
func Between[T int | float64](name string, value, least, most T) []api.Fault {
	if least <= value && value <= most {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "out_of_range", "%s is %v: give %v to %v", name, value, least, most)}
}
