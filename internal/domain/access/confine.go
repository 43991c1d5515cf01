package access

import "slices"

// ConfineTo returns the caller with no namespaces beyond these.
func (c Caller) ConfineTo(namespaces Patterns) Caller {
	if !namespaces.Cover(c.Namespaces...) {
		c.Namespaces, c.Confined = intersect(c.Namespaces, namespaces), true
	}
	return c
}

// intersect never returns nil. It relies on two patterns overlapping only if one covers the other.
func intersect(a, b Patterns) Patterns {
	both := Patterns{}
	for _, pattern := range slices.Concat(a, b) {
		if a.Cover(pattern) && b.Cover(pattern) && !both.Cover(pattern) {
			both = append(both, pattern)
		}
	}
	return both
}
