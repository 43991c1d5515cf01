package access

import (
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// Everywhere is the pattern that matches every namespace.
const Everywhere = "*"

const maxPatterns = 100

// Patterns is a set of namespaces. Each item is "*", a namespace, or a namespace
// and ".*", which adds all those below it.
type Patterns []string

// Match reports whether a namespace is in the set.
func (p Patterns) Match(namespace string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool { return matches(pattern, namespace) })
}

// Cover reports whether the set includes every namespace that the patterns match.
func (p Patterns) Cover(patterns ...string) bool {
	for _, inner := range patterns {
		root, subtree := strings.CutSuffix(inner, ".*")
		if !slices.ContainsFunc(p, func(outer string) bool {
			return matches(outer, root) && (!subtree || strings.HasSuffix(outer, "*"))
		}) {
			return false
		}
	}
	return true
}

// Intersect returns the namespaces that are in both sets, and never nil. Two patterns are either nested or
// disjoint, so those are the patterns that both sets cover.
func (p Patterns) Intersect(other Patterns) Patterns {
	both := Patterns{}
	for _, pattern := range slices.Concat(p, other) {
		if p.Cover(pattern) && other.Cover(pattern) && !both.Cover(pattern) {
			both = append(both, pattern)
		}
	}
	return both
}

// Overlap reports whether some namespace is in both sets.
func (p Patterns) Overlap(other Patterns) bool { return len(p.Intersect(other)) > 0 }

// Check lists the patterns that are not well formed.
func (p Patterns) Check(pointer string) (faults []api.Fault) {
	if len(p) > maxPatterns {
		return []api.Fault{api.Faultf(pointer, "too_many", "there are %d patterns: give at most %d", len(p), maxPatterns)}
	}
	for i, pattern := range p {
		if err := CheckPattern(pattern); err != nil {
			faults = append(faults, api.Faultf(fmt.Sprintf("%s/%d", pointer, i), "invalid_pattern", "%v", err))
		}
	}
	return faults
}

// CheckPattern reports why a text is not a pattern.
func CheckPattern(pattern string) error {
	if pattern == Everywhere || skill.CheckNamespace(strings.TrimSuffix(pattern, ".*")) == nil {
		return nil
	}
	return fmt.Errorf(`%.70q is not a namespace pattern: write "finance" for one namespace, "finance.*" to add those below it, or "*"`, pattern)
}

// Expand returns the folded name that a pattern other than "*" matches, and the prefix of the
// other names that it matches, or "" if there are none.
func Expand(pattern string) (exact, prefix string) {
	folded := skill.Fold(pattern)
	exact, subtree := strings.CutSuffix(folded, ".*")
	if subtree {
		prefix = strings.TrimSuffix(folded, "*")
	}
	return exact, prefix
}

func matches(pattern, namespace string) bool {
	if pattern == Everywhere {
		return true
	}
	exact, prefix := Expand(pattern)
	name := skill.Fold(namespace)
	return name == exact || prefix != "" && strings.HasPrefix(name, prefix)
}

// Trusted returns the namespaces whose skills a namespace treats as its own.
func Trusted(namespace *api.Namespace) Patterns {
	return append(Patterns{namespace.Name}, namespace.Trusts...)
}
