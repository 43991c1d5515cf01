package catalog

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/manifest"
)

// Filter narrows a list or a search. Its zero value accepts every skill.
type Filter api.DiscoverRequest

func (f *Filter) check() (faults []api.Fault) {
	if err := access.CheckPattern(cmp.Or(strings.ToLower(f.Namespace), access.Everywhere)); err != nil {
		faults = append(faults, api.Faultf("/namespace", "invalid_pattern", "%v", err))
	}
	faults = append(faults, oneOf("kind", f.Kind, api.KindEndpoint, api.KindInstructions, api.KindScript)...)
	faults = append(faults, oneOf("state", f.State, api.StateActive, api.StateDeprecated, api.StateZombie, api.StateRetired)...)
	faults = append(faults, between("level", f.Level, 0, 3)...)
	faults = append(faults, between("min_success_rate", f.MinSuccessRate, 0, 1)...)
	faults = append(faults, between("max_p95_ms", f.MaxP95MS, 0, 86_400_000)...)
	faults = append(faults, few("tag", f.Tags)...)
	return append(faults, few("permissions", f.Permissions)...)
}

func few(name string, list api.List) []api.Fault {
	const most = 100
	if len(list) <= most {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "too_many", "%s has %d items: give at most %d", name, len(list), most)}
}

func (f *Filter) empty() bool {
	return f.Namespace == "" && f.Kind == "" && f.State == "" && f.Signed == nil && f.Level == 0 && f.Category == "" &&
		f.Capability == "" && f.MinSuccessRate == 0 && f.MaxP95MS == 0 && f.Tags == nil && f.Permissions == nil
}

// accepts lets a skill with no record pass the bounds on health.
func (f *Filter) accepts(e *Entry) bool {
	switch {
	case f.Namespace != "" && !(access.Patterns{f.Namespace}).Match(e.Namespace),
		f.Kind != "" && f.Kind != e.Kind,
		f.State != "" && f.State != e.State,
		f.Signed != nil && *f.Signed != e.signed(),
		f.Level != 0 && (e.Current == nil || f.Level != e.Current.Level),
		f.Category != "" && !strings.EqualFold(f.Category, e.Category),
		f.Capability != "" && !containsFold(e.Capabilities, f.Capability),
		f.MinSuccessRate > 0 && e.Health.SuccessRate != nil && *e.Health.SuccessRate < f.MinSuccessRate,
		f.MaxP95MS > 0 && e.Health.P95MS != nil && *e.Health.P95MS > f.MaxP95MS:
		return false
	}
	lacksTag := func(tag string) bool { return !containsFold(e.Tags, tag) }
	notGranted := func(permission string) bool { return !manifest.PermissionAllowed(permission, f.Permissions) }
	return !slices.ContainsFunc(f.Tags, lacksTag) && (f.Permissions == nil || !slices.ContainsFunc(e.Permissions, notGranted))
}

func containsFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(other, word) })
}

func oneOf[T ~string](name string, value T, choices ...T) []api.Fault {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "enum", "%s is %.70q: give one of %q", name, value, slices.Clone(choices))}
}

func between[T int | float64](name string, value, least, most T) []api.Fault {
	if least <= value && value <= most {
		return nil
	}
	return []api.Fault{api.Faultf("/"+name, "out_of_range", "%s is %v: give %v to %v", name, value, least, most)}
}
