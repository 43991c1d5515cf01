package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

var allKinds = []string{"null", "boolean", "number", "string", "array", "object"}

func allowsNothing(n *node) bool { return n.Always != nil && !*n.Always }

// allows reports whether some values of a kind pass a node's type.
func allows(n *node, kind string) bool {
	has := func(kind string) bool { return slices.Contains(n.Types, kind) }
	return len(n.Types) == 0 || has(kind) || kind == "integer" && has("number") || kind == "number" && has("integer")
}

// kindsOf gives the types that a node's values can have, going by its choices if it lists any.
func kindsOf(n *node) []string {
	kinds := n.Types
	if len(kinds) == 0 {
		kinds = allKinds
	}
	listed := choicesOf(n)
	if listed == nil {
		return kinds
	}
	var used []string
	for _, kind := range append([]string{"integer"}, allKinds...) {
		for _, value := range listed.values {
			if number, ok := value.(json.Number); ok {
				if exact, _ := new(big.Rat).SetString(string(number)); exact.IsInt() != (kind == "integer") {
					continue
				}
			}
			if allows(n, kind) && admitsKind([]string{kind}, value) {
				used = append(used, kind)
				break
			}
		}
	}
	return used
}

func choicesOf(n *node) *choices {
	if listed, ok := n.Extensions["const"].(*choices); ok {
		return listed
	}
	listed, _ := n.Extensions["enum"].(*choices)
	return listed
}

func maxItems(n *node) int {
	if tuple, _ := itemSchemas(n); n.AdditionalItems == false && (n.MaxItems < 0 || len(tuple) < n.MaxItems) {
		return len(tuple)
	}
	return n.MaxItems
}

// constraints reports the rules on one input value that became stricter.
func (c *comparison) constraints(older, newer *node, place string) {
	narrowed := func(format string, args ...any) { c.addBreaking(place, "input_narrowed", fmt.Sprintf(format, args...)) }
	lengths := func(kind, noun string, olderMin, newerMin, olderMax, newerMax int) {
		if allows(older, kind) && newerMin > max(olderMin, 0) {
			narrowed("min%s rose to %d", noun, newerMin)
		}
		if allows(older, kind) && newerMax >= 0 && (olderMax < 0 || newerMax < olderMax) {
			narrowed("max%s fell to %d", noun, newerMax)
		}
	}
	for _, keyword := range []string{"const", "enum"} {
		if after, ok := newer.Extensions[keyword].(*choices); ok {
			before := choicesOf(older)
			if before == nil {
				narrowed("the value now %s", after.rule)
				continue
			}
			for _, key := range slices.Sorted(maps.Keys(before.values)) {
				if _, kept := after.values[key]; !kept {
					narrowed("%s is no longer allowed by %s", show(before.values[key]), keyword)
				}
			}
		}
	}
	lengths("string", "Length", older.MinLength, newer.MinLength, older.MaxLength, newer.MaxLength)
	lengths("array", "Items", older.MinItems, newer.MinItems, maxItems(older), maxItems(newer))
	lengths("object", "Properties", older.MinProperties, newer.MinProperties, older.MaxProperties, newer.MaxProperties)
	if allows(older, "array") && newer.Extensions["uniqueItems"] != nil && older.Extensions["uniqueItems"] == nil {
		narrowed("items must now be unique")
	}
	if allows(older, "number") {
		if after := lowerBound(newer); after.excludesMoreThan(lowerBound(older), 1) {
			narrowed("the minimum rose to %s", after)
		}
		if after := upperBound(newer); after.excludesMoreThan(upperBound(older), -1) {
			narrowed("the maximum fell to %s", after)
		}
		step := older.MultipleOf
		if step == nil && !slices.Contains(kindsOf(older), "number") {
			step = big.NewRat(1, 1)
		}
		if newer.MultipleOf != nil && (step == nil || !new(big.Rat).Quo(step, newer.MultipleOf).IsInt()) {
			narrowed("the value must now be a multiple of %s", bound{value: newer.MultipleOf})
		}
	}
	if !allows(older, "string") {
		return
	}
	switch before, after := patternOf(older), patternOf(newer); {
	case after == nil:
	case before == nil:
		narrowed("the pattern %s was added", show(after.Source))
	case before.Source != after.Source:
		c.addUndecided(place, "the pattern changed to "+show(after.Source))
	}
	switch {
	case jsonschema.Formats[newer.Format] == nil: // an unknown format is an annotation
	case jsonschema.Formats[older.Format] == nil:
		narrowed("the format %s was added", show(newer.Format))
	case older.Format != newer.Format:
		c.addUndecided(place, "the format changed to "+show(newer.Format))
	}
}

type bound struct {
	value     *big.Rat
	exclusive bool
}

func (b bound) String() string {
	approximate, _ := b.value.Float64()
	if b.exclusive {
		return fmt.Sprint(approximate, " (exclusive)")
	}
	return fmt.Sprint(approximate)
}

// excludesMoreThan compares lower bounds for inward 1, and upper bounds for -1.
func (b bound) excludesMoreThan(other bound, inward int) bool {
	if b.value == nil || other.value == nil {
		return b.value != nil
	}
	order := b.value.Cmp(other.value)
	return order == inward || order == 0 && b.exclusive && !other.exclusive
}

func lowerBound(n *node) bound { return stricter(n.Minimum, n.ExclusiveMinimum, 1) }
func upperBound(n *node) bound { return stricter(n.Maximum, n.ExclusiveMaximum, -1) }

func stricter(inclusive, exclusive *big.Rat, inward int) bound {
	if open := (bound{exclusive, true}); open.excludesMoreThan(bound{value: inclusive}, inward) {
		return open
	}
	return bound{value: inclusive}
}
