package tooldef

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"skillshub/internal/domain/schema"
)

type node = map[string]any

// refusedAtRoot holds what providers refuse at a schema's root.
var refusedAtRoot = []string{"$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const", "if", "then", "else"}

// decode gives a schema in draft 2020-12, and an empty one for a boolean.
func decode(raw []byte) node {
	var root node
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil || root == nil {
		return node{}
	}
	schema.Upgrade(root)
	return root
}

// objectSchema returns a schema whose root is a plain object, with the
// properties of its root's references and combinators merged into it.
func objectSchema(raw []byte) node {
	root := decode(raw)
	flat := flattener{root: decode(raw), certain: map[string]node{}, possible: map[string][]any{}, followed: map[string]bool{}}
	flat.gather(flat.root, true)
	for _, keyword := range refusedAtRoot {
		delete(root, keyword)
	}
	delete(root, "required")
	root["type"], root["properties"] = "object", flat.properties()
	if len(flat.required) > 0 {
		root["required"] = flat.required
	}
	dropDanglingRefs(root)
	return root
}

type flattener struct {
	root node
	// certain holds the properties of the schemas that always apply, and possible those of the alternatives.
	certain  map[string]node
	possible map[string][]any
	required []string
	// followed says of each reference that was gathered whether it always applies.
	followed map[string]bool
}

// gather collects properties from every branch, but required names only from schemas that always apply.
func (f *flattener) gather(value any, always bool) {
	schema, _ := value.(node)
	properties, _ := schema["properties"].(node)
	for name, property := range properties {
		described, _ := property.(node)
		switch {
		case property == false:
		case always:
			f.certain[name] = intersect(f.certain[name], described)
		default:
			f.possible[name] = append(f.possible[name], intersect(nil, described))
		}
	}
	required, _ := schema["required"].([]any)
	for _, item := range required {
		if name, ok := item.(string); ok && always {
			f.required = append(f.required, name)
		}
	}
	slices.Sort(f.required)
	f.required = slices.Compact(f.required)

	if reference, ok := schema["$ref"].(string); ok {
		if wasAlways, followed := f.followed[reference]; !followed || always && !wasAlways {
			f.followed[reference] = always
			f.gather(resolve(f.root, reference), always)
		}
	}
	for _, combinator := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := schema[combinator].([]any)
		// The root is an object, so a branch for null never applies.
		branches = slices.DeleteFunc(slices.Clone(branches), func(branch any) bool { return reflect.DeepEqual(branch, node{"type": "null"}) })
		for _, branch := range branches {
			f.gather(branch, always && (combinator == "allOf" || len(branches) == 1))
		}
	}
}

// properties gives one schema for each name that was gathered.
func (f *flattener) properties() node {
	properties := node{}
	for name, property := range f.certain {
		properties[name] = property
	}
	for name, choices := range f.possible {
		if property, ok := f.certain[name]; ok {
			choices = append([]any{property}, choices...)
		}
		if properties[name] = choices[0]; len(choices) > 1 {
			properties[name] = node{"anyOf": choices}
		}
	}
	return properties
}

// intersect returns a schema with the rules of both. It is flat, which models read best, unless they disagree on a rule.
func intersect(first, second node) node {
	both := node{}
	maps.Copy(both, second)
	for keyword, value := range first {
		other, shared := both[keyword]
		if shared && keyword != "description" && keyword != "title" && !reflect.DeepEqual(value, other) {
			return node{"allOf": []any{first, second}}
		}
		both[keyword] = value
	}
	return both
}

func resolve(root node, reference string) any {
	if unescaped, err := url.PathUnescape(reference); err == nil {
		reference = unescaped
	}
	pointer, err := jsonpointer.New(strings.TrimPrefix(reference, "#"))
	if err != nil {
		return nil
	}
	target, _, _ := pointer.Get(root)
	return target
}

// walk visits a schema and all those inside it, but no example or default.
func walk(value any, visit func(node)) {
	switch schema := value.(type) {
	case []any:
		for _, item := range schema {
			walk(item, visit)
		}
	case node:
		visit(schema)
		for keyword, inner := range schema {
			switch keyword {
			case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
				named, _ := inner.(node)
				walk(slices.Collect(maps.Values(named)), visit)
			case "items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
				"contains", "propertyNames", "unevaluatedItems", "unevaluatedProperties":
				walk(inner, visit)
			}
		}
	}
}

// walkWithRefs also visits the schemas that only a reference leads to, such as OpenAPI's components.
func walkWithRefs(root node, visit func(node)) {
	followed := map[string]bool{}
	for pending := []any{root}; len(pending) > 0; pending = pending[1:] {
		walk(pending[0], func(schema node) {
			visit(schema)
			if reference, ok := schema["$ref"].(string); ok && !followed[reference] {
				followed[reference] = true
				pending = append(pending, resolve(root, reference))
			}
		})
	}
}

// dropDanglingRefs drops each $ref whose target was removed.
func dropDanglingRefs(root node) {
	walkWithRefs(root, func(inner node) {
		if reference, ok := inner["$ref"].(string); ok && strings.HasPrefix(reference, "#/") && resolve(root, reference) == nil {
			delete(inner, "$ref")
		}
	})
}

// addMissingItems is for OpenAI, which refuses an array schema without "items".
func addMissingItems(root node) {
	walk(root, func(schema node) {
		kinds, _ := schema["type"].([]any)
		if schema["items"] == nil && (schema["type"] == "array" || slices.Contains(kinds, any("array"))) {
			schema["items"] = node{}
		}
	})
}

var anthropicProperty = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

// describeUnsupportedNames moves properties whose names Anthropic refuses, such as
// Chinese ones, into the description. Renaming them would break the call.
func describeUnsupportedNames(root node) {
	properties, unsupported := root["properties"].(node), node{}
	for name, property := range properties {
		if !anthropicProperty.MatchString(name) {
			unsupported[name] = property
			delete(properties, name)
		}
	}
	if len(unsupported) == 0 {
		return
	}
	rest := node{"properties": unsupported}
	if required, ok := root["required"].([]string); ok {
		rest["required"] = slices.DeleteFunc(slices.Clone(required), func(name string) bool { return unsupported[name] == nil })
		root["required"] = slices.DeleteFunc(required, func(name string) bool { return unsupported[name] != nil })
	}
	encoded, _ := json.Marshal(rest) // it was decoded from JSON
	description, _ := root["description"].(string)
	root["description"] = strings.TrimSpace(description + " Also send these keys, exactly as written: " + string(encoded))
	root["additionalProperties"] = true
	dropDanglingRefs(root)
}
