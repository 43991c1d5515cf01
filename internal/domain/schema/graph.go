package schema

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"skillshub/api"
	"skillshub/internal/domain/pattern"
)

// maxFanOut bounds the subschemas that apply to one and the same value.
const maxFanOut = 10_000

type node = jsonschema.Schema

// edges are a node's subschemas, by their paths from it.
type edges map[string]*node

func (e edges) add(path string, child any) {
	switch child := child.(type) {
	case *node:
		if child != nil {
			e[path] = child
		}
	case []*node:
		for i, item := range child {
			e[path+"/"+strconv.Itoa(i)] = item
		}
	}
}

// branches gives the subschemas that apply to the same value as n does.
func branches(n *node) edges {
	e := edges{}
	for path, child := range map[string]any{
		"$ref": n.Ref, "$dynamicRef": n.DynamicRef, "$recursiveRef": n.RecursiveRef,
		"allOf": n.AllOf, "anyOf": n.AnyOf, "oneOf": n.OneOf, "not": n.Not, "if": n.If, "then": n.Then, "else": n.Else,
	} {
		e.add(path, child)
	}
	for name, child := range n.DependentSchemas {
		e.add("dependentSchemas/"+name, child)
	}
	for name, child := range n.Dependencies {
		e.add("dependencies/"+name, child)
	}
	return e
}

// children gives all of a node's subschemas.
func children(n *node) edges {
	e := branches(n)
	tuple, rest := itemSchemas(n)
	for path, child := range map[string]any{
		"prefixItems": tuple, "items": rest, "contains": n.Contains, "unevaluatedItems": n.UnevaluatedItems,
		"additionalProperties": additionalOf(n), "propertyNames": n.PropertyNames, "unevaluatedProperties": n.UnevaluatedProperties,
	} {
		e.add(path, child)
	}
	for name, child := range n.Properties {
		e.add("properties/"+name, child)
	}
	for _, p := range namePatternsOf(n) {
		e.add("patternProperties/"+p.Source, p.schema)
	}
	return e
}

// itemSchemas gives, for any draft, the schemas of an array's first items and of the rest.
func itemSchemas(n *node) (tuple []*node, rest *node) {
	if each, ok := n.Extensions["items"].(eachItem); ok {
		return n.PrefixItems, each.schema
	}
	switch items := n.Items.(type) {
	case *node:
		return nil, items
	case []*node:
		rest, _ = n.AdditionalItems.(*node)
		return items, rest
	}
	return n.PrefixItems, n.Items2020
}

// pointerOf gives a node's JSON Pointer in its document.
func pointerOf(n *node) string {
	_, fragment, _ := strings.Cut(n.Location, "#")
	return fromURL(fragment)
}

func fromURL(fragment string) string {
	if place, err := url.PathUnescape(fragment); err == nil {
		return place
	}
	return fragment
}

// finishGraph puts our own keywords in each node, and lists the nodes. It refuses reference loops and too much fan-out.
func finishGraph(root *node, patterns map[string]*pattern.Pattern, pointer string) ([]*node, []api.Fault) {
	seen, fanOuts := map[*node]bool{root: true}, map[*node]int{}
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if fanOut(n, fanOuts) > maxFanOut {
			return nil, oneFault(pointer+pointerOf(n), "schema_too_complex",
				"references here loop, or apply over %d subschemas to one value; remove the loop or the repeats", maxFanOut)
		}
		replaceEquality(n)
		replaceItems(n)
		replacePatterns(n, patterns)
		e := children(n)
		for _, path := range slices.Sorted(maps.Keys(e)) {
			if child := e[path]; !seen[child] {
				seen[child] = true
				queue = append(queue, child)
			}
		}
	}
	return slices.Collect(maps.Keys(seen)), nil
}

func fanOut(n *node, known map[*node]int) int {
	if total, ok := known[n]; ok {
		return total
	}
	known[n] = maxFanOut + 1 // what a loop back to n finds
	total := 1
	for _, branch := range branches(n) {
		total = min(total+fanOut(branch, known), maxFanOut+1)
	}
	known[n] = total
	return total
}
