package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

const (
	// maxExampleBytes keeps the examples that help to fill in a value, and drops whole payloads.
	maxExampleBytes = 200
	// maxNesting bounds the work on one schema. It is deeper than a manifest can hold.
	maxNesting = 64
	// schemaBytes is about what an empty schema takes in memory.
	schemaBytes = 300
)

// object is a JSON Schema 2020-12 that is being written.
type object = map[string]any

// direction is how a schema is used. A request leaves out read-only properties, and a reply write-only ones.
type direction struct {
	absentIf string
	// budget bounds the definitions of one schema. In some documents, each schema leads to all the others.
	budget int
	// namedFiles is true if a file may come with its name and type.
	namedFiles bool
}

var (
	inRequest   = direction{absentIf: "readOnly", budget: 96 << 10}
	inMultipart = direction{absentIf: "readOnly", budget: inRequest.budget, namedFiles: true}
	inReply     = direction{absentIf: "writeOnly", budget: 24 << 10}
)

// converter rewrites schemas, and collects what they refer to.
type converter struct {
	*reader
	direction
	needs    []*definition
	warnings []string
	err      error
	depth    int
}

var jsonTypes = []string{"null", "boolean", "object", "array", "number", "string", "integer"}

// convert keeps the keywords that it knows, and only with values of the right type.
func (c *converter) convert(n node) object { return c.convertBranch(n, nil) }

// convertBranch is convert for a schema that is combined with others, which have marked some properties as absent.
func (c *converter) convertBranch(n node, absent map[string]bool) object {
	out := object{}
	if c.written += schemaBytes; c.depth == maxNesting || c.written > maxWritten {
		return out
	}
	c.depth++
	defer func() { c.depth-- }()
	if n.Value == "false" {
		out["not"] = object{}
	}
	// Each look-up in n would scan all that is nested in it.
	keywords := maps.Collect(n.Members())
	has := func(keyword string) bool { return keywords[keyword].Exists() }
	if has("required") || has("$ref") && has("properties") || slices.ContainsFunc(combinators, has) {
		inherited := absent
		absent = c.absentProperties(n)
		maps.Copy(absent, inherited)
	}
	for _, keyword := range slices.Sorted(maps.Keys(keywords)) {
		switch value := n.child(keywords[keyword]); {
		case keyword == "$ref" && value.IsString():
			out[keyword] = "#/$defs/" + c.refer(value, absent)
		case slices.Contains(combinators, keyword):
			c.convertList(out, keyword, value, absent)
		default:
			c.convertKeyword(out, keyword, value)
		}
	}
	if choices := choicesOf(keywords["enum"], keywords["type"].Str()); len(choices) > 0 {
		out["enum"] = choices
		c.written += len(keywords["enum"])
	}
	// Kubernetes calls these strings, but takes a port's number only as a number.
	if keywords["format"].Str() == "int-or-string" {
		out["type"] = []string{"string", "integer"}
	}
	// Before 3.1, these two were flags on the inclusive bounds.
	for exclusive, inclusive := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if isTrue(keywords[exclusive]) && out[inclusive] != nil {
			out[exclusive] = out[inclusive]
			delete(out, inclusive)
		}
	}
	c.convertProperties(out, n.child(keywords["properties"]), keywords["required"], absent)
	// additionalProperties sees only the properties beside it, so it would refuse those declared in another way.
	if has("patternProperties") || keywords["additionalProperties"] == "false" && c.branchesAddProperties(n) {
		delete(out, "additionalProperties")
	}
	if c.direction != inReply && !has("properties") && isBinary(n) {
		c.convertFile(out, n)
	}
	if isTrue(keywords["nullable"]) || isTrue(keywords["x-nullable"]) {
		return orNull(out)
	}
	return out
}

func (c *converter) convertKeyword(out object, keyword string, value node) {
	keepIf := func(usable bool) {
		if usable && !holdsNUL(value.Value) {
			out[keyword] = json.RawMessage(value.Value)
			c.written += len(value.Value)
		}
	}
	switch keyword {
	case "title", "description", "format", "contentMediaType":
		keepIf(value.IsString())
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		keepIf(value.IsNumber())
	case "multipleOf":
		keepIf(value.IsNumber() && value.Float() > 0)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		keepIf(value.IsNumber() && value.Float() >= 0 && value.Float() == float64(int32(value.Float())))
	case "uniqueItems", "deprecated":
		keepIf(value.Value == "true")
	case "const", "default":
		keepIf(true)
	case "pattern":
		keepIf(value.IsString() && c.compiles(value.Value))
	case "example", "examples":
		if keyword == "example" {
			value.Value = "[" + value.Value + "]"
		}
		if c.direction != inReply && value.IsArray() && len(value.Value) <= maxExampleBytes && !holdsNUL(value.Value) {
			out["examples"] = json.RawMessage(value.Value)
		}
	case "type":
		names := items(value.Value)
		if slices.Contains(names, "null") { // YAML's unquoted null
			names = append(names, `"null"`)
		}
		known := slices.DeleteFunc(unique(append(names, value.Value)), func(name json.RawMessage) bool {
			return !slices.Contains(jsonTypes, jsonyaml.ValueOf(name).Str())
		})
		if len(known) == 1 {
			out[keyword] = known[0]
		} else if len(known) > 1 {
			out[keyword] = known
		}
	case "additionalProperties", "items", "propertyNames", "not":
		// A definition that is over the budget accepts anything, which "not" would turn into nothing.
		if value.IsObject() && (keyword != "not" || !strings.Contains(string(value.Value), `"$ref"`)) {
			out[keyword] = c.convert(value)
		} else {
			keepIf(value.Value == "false")
		}
	case "prefixItems":
		c.convertList(out, keyword, value, nil)
	}
}

// convertList writes oneOf as anyOf. Real documents list choices that overlap, and leave it to the server to pick.
func (c *converter) convertList(out object, keyword string, list node, absent map[string]bool) {
	var branches []any
	for _, branch := range items(list.Value) {
		branches = append(branches, c.convertBranch(list.child(branch), absent))
	}
	if keyword == "oneOf" {
		keyword = "anyOf"
	}
	switch {
	case branches == nil:
	case keyword == "anyOf" && out[keyword] != nil:
		branches, keyword = []any{object{keyword: branches}}, "allOf"
		fallthrough
	default:
		earlier, _ := out[keyword].([]any)
		out[keyword] = append(earlier, branches...)
	}
}

func (c *converter) convertProperties(out object, n node, names jsonyaml.Value, absent map[string]bool) {
	properties := object{}
	for name, property := range n.Members() {
		// An agent may send back what it has read, so the property stays, but is not required.
		properties[name] = c.convert(n.child(property))
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	required := slices.DeleteFunc(unique(items(names)), func(name json.RawMessage) bool {
		return !jsonyaml.ValueOf(name).IsString() || absent[jsonyaml.ValueOf(name).Str()]
	})
	if len(required) > 0 {
		out["required"] = required
	}
}

// choicesOf returns an enum's values as the schema's type. Authors leave out quotes, add them, or put a
// list's enum on the list itself, and then no value would fit both.
func choicesOf(enum jsonyaml.Value, kind string) []json.RawMessage {
	choices := items(enum)
	for i, choice := range choices {
		switch unquoted := jsonyaml.Value(choice.Str()); {
		case choice.IsNull():
		case holdsNUL(choice), kind == "array" && !choice.IsArray(), kind == "object" && !choice.IsObject():
			return nil
		case kind == "string" && !choice.IsContainer():
			choices[i] = jsonyaml.Quote(choice.Text())
		case kind == "boolean" && (unquoted == "true" || unquoted == "false"),
			(kind == "integer" || kind == "number") && unquoted.IsNumber() && json.Valid([]byte(unquoted)):
			choices[i] = unquoted
		}
	}
	return unique(choices)
}

// holdsNUL is true for a value that a manifest cannot hold, because PostgreSQL cannot.
func holdsNUL(value jsonyaml.Value) bool {
	return strings.Contains(strings.ReplaceAll(string(value), `\\`, ""), `\u0000`)
}

// orNull is what authors mean by nullable, even beside a $ref or an enum.
func orNull(out object) object {
	only, plain := out["type"].(json.RawMessage)
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "const", "enum"} {
		plain = plain && out[keyword] == nil
	}
	if plain && jsonyaml.ValueOf(only).IsString() && string(only) != `"null"` {
		out["type"] = []any{only, "null"}
		return out
	}
	either := object{"anyOf": []any{out, object{"type": "null"}}}
	if description := out["description"]; description != nil {
		either["description"] = description
		delete(out, "description")
	}
	return either
}

func unique(values []jsonyaml.Value) (kept []json.RawMessage) {
	seen := map[jsonyaml.Value]bool{}
	for _, value := range values {
		if !seen[value] {
			seen[value], kept = true, append(kept, json.RawMessage(value))
		}
	}
	return kept
}

// compiles reports whether the hub can match a pattern. One that it cannot is left to the server.
func (c *converter) compiles(pattern jsonyaml.Value) bool {
	usable, known := c.patterns[string(pattern)]
	if !known {
		_, faults := schema.Compile([]byte(`{"pattern":`+pattern+`}`), "")
		usable, c.patterns[string(pattern)] = len(faults) == 0, len(faults) == 0
	}
	if !usable {
		c.warnings = append(c.warnings, fmt.Sprintf("the pattern %.70s is not checked", pattern))
	}
	return usable
}
