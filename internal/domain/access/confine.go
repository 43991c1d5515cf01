package access

// ConfineTo returns the caller with no namespaces beyond these.
func (c Caller) ConfineTo(namespaces Patterns) Caller {
	if !namespaces.Cover(c.Namespaces...) {
		c.Namespaces, c.Confined = c.Namespaces.Intersect(namespaces), true
	}
	return c
}
