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

	"skillshub/internal/domain/schema"
	"skillshub/internal/format/jsonyaml"
)

// maxExampleBytes keeps the examples that help to fill in a value, and drops whole payloads.
const maxExampleBytes = 200

// object is a JSON Schema 2020-12 that is being written.
type object = map[string]any

// direction is how a schema is used. A request leaves out read-only properties, and a reply write-only ones.
type direction struct {
	absentIf string
	// budget bounds the definitions of one schema. In some documents, each schema leads to all the others.
	budget int
}

var (
	inRequest = direction{"readOnly", 96 << 10}
	inReply   = direction{"writeOnly", 24 << 10}
)

type definitionKey struct {
	place
	direction
}

// definition is a schema that a $ref names. It is converted when an operation first needs it.
type definition struct {
	place
	name string
	json json.RawMessage
	converter
}

// converter rewrites schemas, and collects what they refer to.
type converter struct {
	*reader
	direction
	needs    []*definition
	warnings []string
	err      error
}

var (
	jsonTypes = []string{"null", "boolean", "object", "array", "number", "string", "integer"}
	notInName = regexp.MustCompile(`[^\w.-]+`)
)

// convert keeps the keywords that it knows, and only with values of the right type.
func (c *converter) convert(n node) object {
	out := object{}
	if n.Value == "false" {
		out["not"] = object{}
	}
	for keyword, value := range n.Members() {
		c.convertKeyword(out, keyword, n.child(value))
	}
	// Before 3.1, these two were flags on the inclusive bounds.
	for exclusive, inclusive := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if isTrue(n.Get(exclusive)) && out[inclusive] != nil {
			out[exclusive] = out[inclusive]
			delete(out, inclusive)
		}
	}
	if c.direction == inRequest && isBinary(n) {
		out["type"], out["contentEncoding"] = "string", "base64"
		delete(out, "format")
	}
	c.convertProperties(out, n)
	if isTrue(n.Get("nullable")) || isTrue(n.Get("x-nullable")) {
		return orNull(out)
	}
	return out
}

func (c *converter) convertKeyword(out object, keyword string, value node) {
	keepIf := func(usable bool) {
		if usable {
			out[keyword] = json.RawMessage(value.Value)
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
		if c.direction == inRequest && value.IsArray() && len(value.Value) <= maxExampleBytes {
			out["examples"] = json.RawMessage(value.Value)
		}
	case "enum":
		if choices := unique(items(value.Value)); len(choices) > 0 {
			out[keyword] = choices
		}
	case "type":
		known := slices.DeleteFunc(unique(append(items(value.Value), value.Value)), func(name json.RawMessage) bool {
			return !slices.Contains(jsonTypes, jsonyaml.ValueOf(name).Str())
		})
		if len(known) == 1 {
			out[keyword] = known[0]
		} else if len(known) > 1 {
			out[keyword] = known
		}
	case "$ref":
		if value.IsString() {
			out[keyword] = "#/$defs/" + c.refer(value)
		}
	case "additionalProperties", "items", "propertyNames", "not":
		// A definition that is over the budget accepts anything, which "not" would turn into nothing.
		if value.IsObject() && (keyword != "not" || !strings.Contains(string(value.Value), `"$ref"`)) {
			out[keyword] = c.convert(value)
		} else {
			keepIf(value.Value == "false")
		}
	case "allOf", "anyOf", "oneOf", "prefixItems":
		c.convertList(out, keyword, value)
	}
}

// convertList writes oneOf as anyOf. Real documents list choices that overlap, and leave it to the server to pick.
func (c *converter) convertList(out object, keyword string, list node) {
	var branches []any
	for _, branch := range items(list.Value) {
		branches = append(branches, c.convert(list.child(branch)))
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

func (c *converter) convertProperties(out object, n node) {
	properties, absent := object{}, map[string]bool{}
	for name, property := range n.Get("properties").Members() {
		resolved, _ := c.resolve(n.child(property)) // convert reports a broken reference
		absent[name] = isTrue(property.Get(c.absentIf)) || isTrue(resolved.Get(c.absentIf))
		// An agent may send back what it has read, so the property stays, but is not required.
		properties[name] = c.convert(n.child(property))
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	required := slices.DeleteFunc(unique(items(n.Get("required"))), func(name json.RawMessage) bool {
		return !jsonyaml.ValueOf(name).IsString() || absent[jsonyaml.ValueOf(name).Str()]
	})
	if len(required) > 0 {
		out["required"] = required
	}
	if n.Get("patternProperties").Exists() {
		delete(out, "additionalProperties")
	}
}

func isBinary(n node) bool {
	return n.Get("type").Str() == "file" || n.Get("format").Str() == "binary" ||
		n.Get("contentMediaType").Str() == "application/octet-stream" && !n.Get("contentEncoding").Exists()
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

// refer returns the name under $defs of the schema that a reference names.
func (c *converter) refer(reference node) string {
	target, err := c.locate(reference.in, reference.Str())
	if err != nil {
		c.err = cmp.Or(c.err, err)
		return ""
	}
	key := definitionKey{target, c.direction}
	if c.definitions[key] == nil {
		c.definitions[key] = &definition{place: target, name: c.nameOf(target), converter: converter{reader: c.reader, direction: c.direction}}
	}
	c.needs = append(c.needs, c.definitions[key])
	return c.definitions[key].name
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
	sum := sha256.Sum256([]byte(file + "#" + target.pointer))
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
			d.json, _ = json.Marshal(d.convert(d.node())) // every value came from JSON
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
	if resolved, err := c.resolve(n); err == nil && !isTrue(n.Get("nullable")) {
		n = resolved
	}
	return c.convert(n)
}
