package openapi

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

var notInName = regexp.MustCompile(`[^\w.-]+`)

type definitionKey struct {
	place
	direction
	name string
}

// definition is a schema that a $ref names. It is converted when an operation first needs it.
type definition struct {
	place
	name string
	json json.RawMessage
	// absent holds the properties that the schema requires elsewhere, but not where this definition is used.
	absent map[string]bool
	converter
}

// refer returns the name under $defs of the schema that a reference names.
func (c *converter) refer(reference node, absent map[string]bool) string {
	target, err := c.locate(reference.in, reference.Str())
	if err != nil {
		c.err = cmp.Or(c.err, err)
		return ""
	}
	key := definitionKey{target, c.direction, c.nameOf(target)}
	// Other uses of the schema still require these properties, so this one gets a definition of its own.
	waived := c.waivedIn(target.node(), absent)
	if len(waived) > 0 {
		key.name = withHash(key.name, fmt.Sprintf("%q %q", key.name, waived))
	}
	if c.definitions[key] == nil {
		d := &definition{place: target, name: key.name, absent: map[string]bool{}}
		d.converter = converter{reader: c.reader, direction: c.direction}
		for _, name := range waived {
			d.absent[name] = true
		}
		c.definitions[key] = d
	}
	c.needs = append(c.needs, c.definitions[key])
	return key.name
}

// nameOf depends on the place alone, so that a change elsewhere in the document makes no new version.
func (r *reader) nameOf(target place) string {
	folder, name := path.Split(target.pointer)
	usual := "/components/schemas/"
	if r.swagger {
		usual = "/definitions/"
	}
	if target.in == r.main && folder == usual && name != "" && !notInName.MatchString(name) {
		return name
	}
	file := ""
	if target.in != r.main {
		file = strings.TrimPrefix(target.in.url, r.URL[:strings.LastIndexByte(r.URL, '/')+1])
	}
	return withHash(name, file+"#"+target.pointer)
}

func withHash(name, identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%.40s-%x", notInName.ReplaceAllString(name, "_"), sum[:4])
}

// finish adds the definitions that root needs, nearest first. Those past the budget accept any value.
func (c *converter) finish(root object) (json.RawMessage, error) {
	definitions, left, loosened := object{}, c.budget, 0
	for queue := c.needs; len(queue) > 0 && c.err == nil; queue = queue[1:] {
		d := queue[0]
		if definitions[d.name] != nil {
			continue
		}
		if d.json == nil {
			d.json, _ = json.Marshal(d.convertBranch(c.withoutSubtypes(d.place), d.absent)) // every value came from JSON
		}
		if len(d.json) > left {
			definitions[d.name], loosened = object{}, loosened+1
			continue
		}
		definitions[d.name], left = d.json, left-len(d.json)
		queue, c.warnings, c.err = append(queue, d.needs...), append(c.warnings, d.warnings...), d.err
	}
	if loosened > 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("the schema is too large, so it was simplified: %d nested types accept any value", loosened))
	}
	if len(definitions) > 0 {
		root = maps.Clone(root)
		root["$defs"] = definitions
	}
	encoded, err := json.Marshal(root)
	return encoded, cmp.Or(c.err, err)
}

// convertInPlace is convert for a param or a result, which reads better without a $ref at its top.
func (c *converter) convertInPlace(n node) object {
	resolved, err := c.resolve(n)
	if err != nil || resolved == n || isTrue(n.Get("nullable")) {
		return c.convert(n)
	}
	out := c.convert(resolved)
	for _, keyword := range []string{"description", "default"} {
		if beside := n.get(keyword); beside.Exists() {
			c.convertKeyword(out, keyword, beside)
		}
	}
	return out
}

// withoutSubtypes returns a schema without the choices that lead back to it. A base type often lists
// its subtypes in oneOf while each extends it with allOf, and checking a value against that would never end.
func (r *reader) withoutSubtypes(base place) node {
	const maxVisits = 1000
	n := base.node()
	for _, keyword := range []string{"oneOf", "anyOf"} {
		visited := map[place]bool{}
		var leadsBack func(from node, branches []jsonyaml.Value) bool
		leadsBack = func(from node, branches []jsonyaml.Value) bool {
			return slices.ContainsFunc(branches, func(branch jsonyaml.Value) bool {
				next := from.child(branch)
				if reference := next.Get("$ref"); reference.IsString() {
					target, err := r.locate(next.in, reference.Str())
					if err != nil || visited[target] || len(visited) == maxVisits || target == base {
						return target == base
					}
					visited[target] = true
					return leadsBack(target.node(), []jsonyaml.Value{target.node().Value})
				}
				return leadsBack(next, branchesOf(next))
			})
		}
		if leadsBack(n, items(n.Get(keyword))) {
			n.Value = n.Without(keyword)
		}
	}
	return n
}

// branchesOf lists the schemas that apply to the same value as n.
func branchesOf(n node) (branches []jsonyaml.Value) {
	for keyword, list := range n.Members() {
		if slices.Contains(combinators, keyword) {
			branches = append(branches, items(list)...)
		}
	}
	return branches
}
