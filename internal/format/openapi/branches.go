package openapi

import (
	"iter"
	"maps"
	"slices"
)

// maxBranches bounds the work on a schema that is combined from many.
const maxBranches = 500

var combinators = []string{"allOf", "anyOf", "oneOf"}

// flatten lists n and the schemas that it leads to through $ref and the given keywords, nearest first.
// It skips a broken reference, which converting reports.
func (r *reader) flatten(n node, keywords ...string) []node {
	found, visited := []node{n}, map[place]bool{}
	for i := 0; i < len(found) && i < maxBranches; i++ {
		from := found[i]
		for keyword, value := range from.Members() {
			if keyword == "$ref" && value.IsString() {
				if target, err := r.locate(from.in, value.Str()); err == nil && !visited[target] {
					visited[target], found = true, append(found, target.node())
				}
			} else if slices.Contains(keywords, keyword) {
				for _, branch := range items(value) {
					found = append(found, from.child(branch))
				}
			}
		}
	}
	return found
}

// propertiesOf yields the properties of each schema in turn.
func propertiesOf(schemas []node) iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		for _, n := range schemas {
			for name, property := range n.Get("properties").Members() {
				if !yield(name, n.child(property)) {
					return
				}
			}
		}
	}
}

// absentProperties names the properties that n, or a schema that it extends, leaves out in this direction.
func (c *converter) absentProperties(n node) map[string]bool {
	absent := map[string]bool{}
	for _, part := range c.flatten(n, "allOf") {
		for _, name := range c.absentAmong(part.get("properties")) {
			absent[name] = true
		}
	}
	return absent
}

type absentKey struct {
	properties node
	absentIf   string
}

// absentAmong remembers its answers, since every schema that extends another asks again.
func (c *converter) absentAmong(properties node) []string {
	key := absentKey{properties, c.absentIf}
	names, known := c.absentNames[key]
	if !known {
		isAbsent := func(part node) bool { return isTrue(part.Get(c.absentIf)) }
		for name, property := range properties.Members() {
			if slices.ContainsFunc(c.flatten(properties.child(property), "allOf"), isAbsent) {
				names = append(names, name)
			}
		}
		c.absentNames[key] = names
	}
	return names
}

// waivedIn lists the properties that n would require, but that the schemas combined with it mark as absent.
func (c *converter) waivedIn(n node, absent map[string]bool) (waived []string) {
	if len(absent) == 0 {
		return nil
	}
	own := c.absentProperties(n)
	for _, part := range c.flatten(n, "allOf") {
		for _, name := range texts(items(part.Get("required"))) {
			if absent[name] && !own[name] {
				waived = append(waived, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(waived)))
}

// branchesAddProperties reports whether a branch of n declares a property that n does not.
func (r *reader) branchesAddProperties(n node) bool {
	own := maps.Collect(n.Get("properties").Members())
	for name := range propertiesOf(r.flatten(n, combinators...)[1:]) {
		if !own[name].Exists() {
			return true
		}
	}
	return false
}
