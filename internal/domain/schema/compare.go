package schema

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"skillshub/api"
)

// maxComparisonSteps bounds a comparison, since references can pair each node
// of one schema with each node of the other.
const maxComparisonSteps = 500_000

// CompareInput lists the changes that would refuse a caller of the older
// schema, and those whose effect is unknown. Declaring a new optional property is
// compatible: callers are assumed not to have sent that name. Nil means no schema.
func CompareInput(older, newer []byte, pointer string) (breaking, undecided []api.Fault) {
	return compare(older, newer, pointer, false)
}

// CompareOutput lists the outputs that are removed, retyped or no longer
// required, and the changes whose effect is unknown. Nil means no schema.
func CompareOutput(older, newer []byte, pointer string) (breaking, undecided []api.Fault) {
	return compare(older, newer, pointer, true)
}

type pair struct{ older, newer *node }

type comparison struct {
	output              bool
	breaking, undecided report
	compared            map[pair]bool
	rules               map[*node]map[string]string
	nullables           map[*node]*node
	steps               int
	// uncertain is set below a changed combinator such as allOf: a rule that seems removed may have moved there.
	uncertain bool
}

var anything = &node{
	MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1, MinLength: -1, MaxLength: -1, MinContains: 1, MaxContains: -1,
}

func compare(older, newer []byte, pointer string, output bool) (breaking, undecided []api.Fault) {
	if bytes.Equal(older, newer) || output && len(older) == 0 {
		return nil, nil
	}
	var roots []*node
	for _, raw := range [][]byte{older, newer} {
		if len(raw) == 0 {
			raw = []byte("{}")
		}
		compiled, faults := Compile(raw, pointer)
		if faults != nil {
			return nil, oneFault(pointer, "not_compared",
				"one of the schemas does not compile, so compare them by hand: %s", faults[0].Message)
		}
		roots = append(roots, compiled.root)
	}
	c := comparison{output: output, compared: map[pair]bool{}, rules: map[*node]map[string]string{}, nullables: map[*node]*node{}}
	c.breaking.prefix, c.undecided.prefix = pointer, pointer
	c.visit(roots[0], roots[1], "")
	if c.steps > maxComparisonSteps {
		c.undecided.add("", "not_compared", "the schemas are too complex to compare in full; compare them by hand")
	}
	return c.breaking.sorted(), c.undecided.sorted()
}

func (c *comparison) addBreaking(place, code, change string) {
	if c.uncertain {
		c.addUndecided(place, change)
		return
	}
	c.breaking.add(place, code, "%s, which breaks callers; undo it, or publish a new major version", change)
}

func (c *comparison) addUndecided(place, change string) {
	c.undecided.add(place, "change_undecided",
		"%s, and the effect cannot be decided; if it breaks callers, publish a new major version", change)
}

// visit compares two nodes, either of which may be absent. place is the pointer to report if newer is absent.
func (c *comparison) visit(older, newer *node, place string) {
	if older == nil && (newer == nil || c.output) || c.steps > maxComparisonSteps {
		return
	}
	older, newer = c.resolve(older), c.resolve(newer)
	if newer != anything {
		place = pointerOf(newer)
	}
	if c.steps++; c.compared[pair{older, newer}] || allowsNothing(older) {
		return
	}
	c.compared[pair{older, newer}] = true
	c.steps += c.ruleCost(older) + c.ruleCost(newer)
	if allowsNothing(newer) {
		c.addBreaking(place, c.code("removed"), "no value is allowed here any more")
		return
	}
	defer func(was bool) { c.uncertain = was }(c.uncertain)
	c.opaque(older, newer, place)
	c.types(older, newer, place)
	if !c.output {
		c.constraints(older, newer, place)
	}
	if allows(older, "object") && allows(newer, "object") {
		c.objects(older, newer, place)
	}
	if allows(older, "array") && allows(newer, "array") {
		c.arrays(older, newer, place)
	}
}

func (c *comparison) code(change string) string {
	if c.output {
		return "output_" + change
	}
	return "input_" + change
}

// resolve follows references that add no rule of their own.
func (c *comparison) resolve(n *node) *node {
	if n == nil {
		return anything
	}
	for {
		if n.If == onlyNull {
			return c.resolveNullable(n)
		}
		if optional := c.resolveOptional(n); optional != nil {
			return optional
		}
		target := n.Ref
		if target == nil && len(n.AllOf) == 1 {
			target = n.AllOf[0]
		}
		if target == nil {
			return n
		}
		c.steps++
		rules := c.rulesOf(n)
		own := len(rules) - 1
		if len(n.Types) > 0 && slices.Equal(n.Types, target.Types) {
			own--
		}
		if own > 0 {
			return n
		}
		n = target
	}
}

func (c *comparison) types(older, newer *node, place string) {
	from, to, code := older, newer, "input_narrowed"
	if c.output {
		from, to, code = newer, older, "output_retyped"
	}
	for _, kind := range kindsOf(from) {
		if !allows(to, kind) || kind == "number" && len(to.Types) > 0 && !slices.Contains(to.Types, kind) {
			c.addBreaking(place, code, "the type changed from "+typeName(older)+" to "+typeName(newer))
			return
		}
	}
}

func typeName(n *node) string {
	if len(n.Types) == 0 {
		return "any"
	}
	return strings.Join(n.Types, " or ")
}

func (c *comparison) objects(older, newer *node, place string) {
	before, after, code, change := older, newer, "input_required", " is newly required"
	if c.output {
		before, after, code, change = newer, older, "output_optional", " is no longer required"
	}
	required := map[string]bool{}
	for _, name := range before.Required {
		required[name] = true
	}
	for _, name := range after.Required {
		removed := older.Properties[name] != nil && newer.Properties[name] == nil
		if !required[name] && !removed {
			c.addBreaking(place+"/properties/"+escape(name), code, show(name)+change)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(older.Properties)) {
		at := place + "/properties/" + escape(name)
		if kept, ok := newer.Properties[name]; ok {
			c.visit(older.Properties[name], kept, at)
		} else if !allowsNothing(older.Properties[name]) {
			c.addBreaking(at, c.code("removed"), show(name)+" was removed")
		}
	}
	if additionalOf(older) == false {
		return
	}
	olderRest, _ := additionalOf(older).(*node)
	newerRest, _ := additionalOf(newer).(*node)
	for _, name := range slices.Sorted(maps.Keys(newer.Properties)) {
		if olderRest != nil && older.Properties[name] == nil {
			c.visit(olderRest, newer.Properties[name], place)
		}
	}
	if additionalOf(newer) != false {
		c.visit(olderRest, newerRest, place+"/additionalProperties")
	} else if !c.output {
		c.addBreaking(place+"/additionalProperties", "input_narrowed", "undeclared properties are no longer allowed")
	}
}

func (c *comparison) arrays(older, newer *node, place string) {
	olderTuple, olderRest := itemSchemas(older)
	newerTuple, newerRest := itemSchemas(newer)
	for i := range max(len(olderTuple), len(newerTuple)) + 1 {
		if limit := maxItems(older); limit >= 0 && i >= limit {
			return
		}
		before, after := olderRest, newerRest
		if i < len(olderTuple) {
			before = olderTuple[i]
		}
		if i < len(newerTuple) {
			after = newerTuple[i]
		}
		c.visit(before, after, place+"/items")
	}
}
