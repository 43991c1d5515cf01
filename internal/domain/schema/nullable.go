package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// nullableKeywords are the spellings of OpenAPI 3.0 and of Swagger 2.0.
var nullableKeywords = []string{"nullable", "x-nullable"}

// isNullable reports whether OpenAPI's "nullable" lets null fit a subschema, whatever its other keywords say.
func isNullable(value any) bool {
	schema, _ := value.(map[string]any)
	all, _ := schema["allOf"].([]any)
	one, _ := schema["oneOf"].([]any)
	// Two nullable branches of a oneOf would both match null, and so refuse it.
	return marksNullable(schema) || slices.ContainsFunc(all, onlyMarksNullable) || slices.ContainsFunc(one, isNullable)
}

// onlyMarksNullable recognizes the second branch of "allOf": [{"$ref": ...}, {"nullable": true}].
func onlyMarksNullable(value any) bool {
	schema, _ := value.(map[string]any)
	for keyword := range schema {
		if !slices.Contains(nullableKeywords, keyword) && !slices.Contains(annotationKeywords, keyword) {
			return false
		}
	}
	return marksNullable(schema)
}

func marksNullable(schema map[string]any) bool {
	return slices.ContainsFunc(nullableKeywords, func(keyword string) bool { return schema[keyword] == true })
}

var onlyNull = func() *node {
	n := *anything
	n.Types = []string{"null"}
	return &n
}()

// allowNull makes null fit n. Its references and combinators move under "if null, else". This is done to
// the compiled node, because in the document it would move subschemas that references point to.
func allowNull(n *node) {
	if len(n.Types) > 0 && !slices.Contains(n.Types, "null") {
		n.Types = append(slices.Clone(n.Types), "null")
	}
	extensions := map[string]jsonschema.ExtSchema{}
	for keyword, rule := range n.Extensions {
		if listed, ok := rule.(*choices); ok {
			widened := *listed
			widened.values = maps.Clone(listed.values)
			widened.values[canonical(nil)] = nil
			rule = &widened
		}
		extensions[keyword] = rule
	}
	n.Extensions = extensions

	rest := *anything
	rest.Location = n.Location
	rest.Ref, rest.DynamicRef, rest.RecursiveRef = n.Ref, n.DynamicRef, n.RecursiveRef
	rest.AllOf, rest.AnyOf, rest.OneOf, rest.Not = n.AllOf, n.AnyOf, n.OneOf, n.Not
	rest.If, rest.Then, rest.Else = n.If, n.Then, n.Else
	if n.If != onlyNull && len(branches(&rest)) > 0 {
		n.Ref, n.DynamicRef, n.RecursiveRef = nil, nil, nil
		n.AllOf, n.AnyOf, n.OneOf, n.Not = nil, nil, nil, nil
		n.If, n.Then, n.Else = onlyNull, nil, &rest
	}
}

// resolveNullable is resolve for a node whose references allowNull has moved: it gives their target, with null allowed.
func (c *comparison) resolveNullable(n *node) *node {
	if resolved, ok := c.nullables[n]; ok {
		return resolved
	}
	target := *c.resolve(n.Else)
	allowNull(&target)
	c.steps += c.ruleCost(&target)
	own := len(c.rulesOf(n)) - len([]string{"if", "else"})
	if len(n.Types) > 0 && slices.Equal(n.Types, target.Types) {
		own--
	}
	c.nullables[n] = n
	if own == 0 && !allowsNothing(&target) {
		c.nullables[n] = &target
	}
	return c.nullables[n]
}

// resolveOptional is resolve for "anyOf": [X, {"type": "null"}], as pydantic and zod write a nullable X. It gives X with
// null allowed, or nil for any other node.
func (c *comparison) resolveOptional(n *node) *node {
	isNull := func(branch *node) bool {
		return slices.Equal(branch.Types, onlyNull.Types) && len(c.rulesOf(branch)) == 1
	}
	null := slices.IndexFunc(n.AnyOf, isNull)
	if len(n.AnyOf) != 2 || null < 0 || len(c.rulesOf(n)) > 1 {
		return nil
	}
	if _, known := c.nullables[n]; !known {
		target := *c.resolve(n.AnyOf[1-null])
		allowNull(&target)
		c.steps += c.ruleCost(&target)
		if c.nullables[n] = nil; !allowsNothing(&target) {
			c.nullables[n] = &target
		}
	}
	return c.nullables[n]
}
