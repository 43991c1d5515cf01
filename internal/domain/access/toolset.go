package access

import (
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// Toolset is a named set of skills. It is shared, and must not be changed. One with only an ID holds nothing.
type Toolset struct {
	skill.ID
	api.ToolsetSettings
	UpdatedAt time.Time

	// Named holds the skills that are listed one by one, by key. Patterns holds the other items.
	Named    map[string]skill.Dependency
	Patterns Patterns
	// namespaces has the folded namespace of each of Named.
	namespaces map[string]bool
}

// NewToolset reads settings that were checked when they were saved.
func NewToolset(id skill.ID, settings api.ToolsetSettings, updatedAt time.Time) *Toolset {
	t := &Toolset{ID: id, ToolsetSettings: settings, UpdatedAt: updatedAt, Named: map[string]skill.Dependency{}, namespaces: map[string]bool{}}
	for _, item := range settings.Skills {
		if !strings.Contains(item, "/") {
			t.Patterns = append(t.Patterns, item)
		} else if member, err := skill.ParseDependency(item); err == nil {
			t.Named[member.ID.Key()], t.namespaces[skill.Fold(member.ID.Namespace)] = member, true
		}
	}
	return t
}

// Holds reports whether the skill with this key is in the set.
func (t *Toolset) Holds(key string) bool {
	_, named := t.Named[key]
	namespace, _, _ := strings.Cut(key, "/")
	return named || t.Patterns.Match(namespace)
}

func (t *Toolset) touches(namespace string) bool {
	return t.namespaces[skill.Fold(namespace)] || t.Patterns.Match(namespace)
}

// Within returns the caller with no skills beyond a toolset. It can only take away.
func (c Caller) Within(set *Toolset) Caller {
	c.Toolsets = append(slices.Clip(c.Toolsets), set)
	return c
}

// WithinNamed confines the caller to an empty set of a name, until someone looks up its members. "" confines nothing.
func (c Caller) WithinNamed(toolset string) Caller {
	if toolset == "" {
		return c
	}
	id, _ := skill.ParseID(toolset)
	return c.Within(&Toolset{ID: id})
}

// BeyondToolsets returns the caller as it reaches a member's dependencies and fallback, which the member's owner chose.
func (c Caller) BeyondToolsets() Caller {
	c.Toolsets = nil
	return c
}

// Toolset names the first set that the caller is confined to, or is empty.
func (c Caller) Toolset() string {
	if len(c.Toolsets) == 0 {
		return ""
	}
	return c.Toolsets[0].String()
}

// SeesSkill reports whether the caller may know that the skill with this key exists.
func (c Caller) SeesSkill(namespace *api.Namespace, key string) bool {
	return c.mayEnter(namespace) && !slices.ContainsFunc(c.Toolsets, func(set *Toolset) bool { return !set.Holds(key) })
}

// Ranges returns the ranges to which the caller's toolsets limit a skill's versions.
func (c Caller) Ranges(key string) (ranges []skill.Range) {
	for _, set := range c.Toolsets {
		if limit := set.Named[key].Range; limit.String() != "" {
			ranges = append(ranges, limit)
		}
	}
	return ranges
}

// CheckConfinement lists what is wrong with the toolset of the token or grant at a pointer, if it has one.
func CheckConfinement(at, toolset string, scopes []api.Scope) (faults []api.Fault) {
	if toolset == "" {
		return nil
	}
	if _, err := skill.ParseID(toolset); err != nil {
		faults = append(faults, api.Faultf(at+"/toolset", "invalid_name", "%.140q does not name a toolset: write namespace/name", toolset))
	}
	// With publish or admin it could add to its own set, or make a token with no limit.
	if slices.ContainsFunc(scopes, func(scope api.Scope) bool { return scope != api.ScopeRead && scope != api.ScopeInvoke }) {
		faults = append(faults, api.Faultf(at+"/scopes", "not_allowed", `a toolset is for finding and calling: give only "invoke" or "read"`))
	}
	return faults
}
