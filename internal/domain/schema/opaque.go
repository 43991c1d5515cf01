package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// opaqueKeywords are those whose effect a comparison does not work out: it
// only tells whether they changed.
var opaqueKeywords = []string{
	"$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	"dependencies", "dependentRequired", "dependentSchemas", "patternProperties", "propertyNames",
	"contains", "unevaluatedItems", "unevaluatedProperties",
}

func (c *comparison) opaque(older, newer *node, place string) {
	before, after := c.rulesOf(older), c.rulesOf(newer)
	for _, keyword := range opaqueKeywords {
		_, had := before[keyword]
		_, has := after[keyword]
		switch {
		case !had && !has:
		case keyword == "$ref" && had && has:
			c.visit(older.Ref, newer.Ref, place)
		case strings.HasPrefix(keyword, "unevaluated") && has:
			// What is left unevaluated depends on every other keyword.
			if !c.same(older, newer, "", map[pair]bool{}) {
				c.addUndecided(place, "the schema around "+keyword+" changed")
			}
		case c.same(older, newer, keyword, map[pair]bool{}):
		default:
			c.addUndecided(place, keyword+" changed")
			// Only a keyword that can declare types or properties can have taken over a rule.
			movable := keyword == "$ref" || strings.HasSuffix(keyword, "Of") || older.If == onlyNull || newer.If == onlyNull
			c.uncertain = c.uncertain || movable && (had || c.output || len(newer.Properties) == 0)
		}
	}
}

// same reports whether two nodes have equal rules under one keyword, or under all if it is empty.
func (c *comparison) same(older, newer *node, keyword string, assumed map[pair]bool) bool {
	before, after := c.rulesOf(older), c.rulesOf(newer)
	if keyword == "" {
		if assumed[pair{older, newer}] {
			return true
		}
		assumed[pair{older, newer}] = true
	}
	if c.steps += c.ruleCost(older); c.steps > maxComparisonSteps {
		return false
	}
	if before[keyword] != after[keyword] || keyword == "" && !maps.Equal(before, after) {
		return false
	}
	counterparts := children(newer)
	for path, child := range children(older) {
		if head, _, _ := strings.Cut(path, "/"); keyword != "" && head != keyword {
			continue
		}
		if !c.same(c.resolve(child), c.resolve(counterparts[path]), "", assumed) {
			return false
		}
	}
	return true
}

// ruleCost is the cost of reading a node's own rules.
func (c *comparison) ruleCost(n *node) int {
	total := 1
	for _, text := range c.rulesOf(n) {
		total += 1 + len(text)/8
	}
	return total
}

// rulesOf returns comparable text for each keyword that constrains a value. A subschema appears only as its path.
func (c *comparison) rulesOf(n *node) map[string]string {
	if rules, ok := c.rules[n]; ok {
		return rules
	}
	lists := map[string][]string{"type": n.Types, "required": n.Required}
	note := func(keyword string, present bool, values ...any) {
		if present {
			lists[keyword] = append(lists[keyword], fmt.Sprintln(values...))
		}
	}
	for path := range children(n) {
		keyword, _, _ := strings.Cut(path, "/")
		note(keyword, true, path)
	}
	for keyword, extension := range n.Extensions {
		note(keyword, true)
		if listed, ok := extension.(*choices); ok {
			lists[keyword] = slices.AppendSeq(lists[keyword], maps.Keys(listed.values))
		}
	}
	for name, needed := range n.DependentRequired {
		note("dependentRequired", true, canonical(name), fmt.Sprintf("%q", needed))
	}
	for name, dependency := range n.Dependencies {
		needed, ok := dependency.([]string)
		note("dependencies", ok, canonical(name), fmt.Sprintf("%q", needed))
	}
	lengths := []int{n.MinLength, n.MaxLength, n.MinItems, maxItems(n), n.MinProperties, n.MaxProperties}
	note("lengths", slices.Max(lengths) >= 0, lengths)
	note("minimum", lowerBound(n).value != nil, n.Minimum, n.ExclusiveMinimum)
	note("maximum", upperBound(n).value != nil, n.Maximum, n.ExclusiveMaximum)
	note("multipleOf", n.MultipleOf != nil, n.MultipleOf)
	if p := patternOf(n); p != nil {
		note("pattern", true, p.Source)
	}
	note("format", n.Format != "", n.Format)
	note("contains", n.Contains != nil, n.MinContains, n.MaxContains)
	note("additionalProperties", additionalOf(n) == false)
	note("false", allowsNothing(n))

	rules := map[string]string{}
	for keyword, list := range lists {
		if len(list) > 0 {
			rules[keyword] = fmt.Sprintf("%q", slices.Sorted(slices.Values(list)))
		}
	}
	c.rules[n] = rules
	return rules
}
