package console

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// A made-up value stays small, whatever its schema asks for.
const maxSampleDepth, maxSampleItems, maxSampleText = 12, 10, 200

var formatSamples = map[string]string{
	"date": "2030-01-31", "date-time": "2030-01-31T12:00:00Z", "time": "12:00:00Z", "duration": "P1D", "email": "name@example.com",
	"hostname": "example.com", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uri": "https://example.com/", "url": "https://example.com/",
	"uuid": "00000000-0000-4000-8000-000000000000",
}

// sampleParams returns one of a manifest's examples or, if there is none, params made up from its schema.
func sampleParams(spec api.Spec, example int) json.RawMessage {
	if 0 <= example && example < len(spec.Examples) {
		return spec.Examples[example].Params
	}
	table := schemaTable{root: jsonyaml.ValueOf(spec.InputSchema)}
	return json.RawMessage(table.sampleObject(table.follow(table.root), 0))
}

func writtenExample(schema jsonyaml.Value) jsonyaml.Value {
	return cmp.Or(schema.Get("examples", "0"), schema.Get("example"))
}

func (t *schemaTable) sample(written jsonyaml.Value, depth int) jsonyaml.Value {
	schema := t.follow(written)
	if t.bytesRead += len(schema) + 1; depth > maxSampleDepth || t.full() {
		return "null"
	}
	for _, given := range []jsonyaml.Value{
		schema.Get("const"), writtenExample(written), writtenExample(schema), written.Get("default"), schema.Get("default"), schema.Get("enum", "0"),
	} {
		if !given.IsNull() {
			return given
		}
	}
	kinds := slices.DeleteFunc(schema.Get("type").Items(), func(kind jsonyaml.Value) bool { return kind.Str() == "null" })
	parts := append(t.choices(schema), schema.Get("allOf").Items()...)
	switch kind := cmp.Or(kinds...).Str(); {
	case kind == "object" || kind == "" && schema.Get("properties").Exists():
		return t.sampleObject(schema, depth)
	case kind == "" && len(parts) > 0:
		return t.sample(parts[0], depth+1)
	case kind == "array":
		item := string(t.sample(schema.Get("items"), depth+1))
		count := max(1, int(min(schema.Get("minItems").Float(), maxSampleItems)))
		if t.bytesRead += count * len(item); t.full() {
			return "[]"
		}
		return jsonyaml.Value("[" + strings.Join(slices.Repeat([]string{item}, count), ",") + "]")
	case kind == "boolean":
		return "false"
	case kind == "integer" || kind == "number":
		return sampleNumber(schema, kind == "integer")
	}
	text := sampleText(schema)
	t.bytesRead += len(text)
	return jsonyaml.Quote(text)
}

// sampleObject has the properties that are required or have an example. Where there is a choice, it takes the first.
func (t *schemaTable) sampleObject(schema jsonyaml.Value, depth int) jsonyaml.Value {
	properties, required := map[string]jsonyaml.Value{}, map[string]bool{}
	for parts := []jsonyaml.Value{schema}; len(parts) > 0 && !t.full(); parts = parts[1:] {
		part := t.follow(parts[0])
		t.bytesRead += len(part) + 1
		for name, written := range part.Get("properties").Members() {
			properties[name] = written
			if !t.full() && writtenExample(written).Exists() {
				required[name] = true
			}
		}
		for _, name := range part.Get("required").Items() {
			required[name.Str()] = true
		}
		choices := t.choices(part)
		parts = append(append(parts, part.Get("allOf").Items()...), choices[:min(1, len(choices))]...)
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(required)) {
		if !t.full() {
			members = append(members, string(jsonyaml.Quote(name)+":"+t.sample(properties[name], depth+1)))
		}
	}
	return jsonyaml.Value("{" + strings.Join(members, ",") + "}")
}

// sampleNumber is 1 if the bounds allow it.
func sampleNumber(schema jsonyaml.Value, whole bool) jsonyaml.Value {
	bound := func(name string, otherwise float64) float64 {
		if value := schema.Get(name); value.IsNumber() {
			return value.Float()
		}
		return otherwise
	}
	above, below := bound("exclusiveMinimum", math.Inf(-1)), bound("exclusiveMaximum", math.Inf(1))
	low, high := max(bound("minimum", above), above), min(bound("maximum", below), below)
	step := bound("multipleOf", 1)
	for _, number := range []float64{step, math.Ceil(low/step) * step, math.Ceil(low/step+1) * step, math.Floor(high/step-1) * step, (low + high) / 2} {
		if low <= number && number <= high && above < number && number < below && (!whole || number == math.Trunc(number)) {
			return jsonyaml.Value(strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
	return "1"
}

func sampleText(schema jsonyaml.Value) string {
	if text, known := formatSamples[schema.Get("format").Str()]; known {
		return text
	}
	if pattern := schema.Get("pattern").Str(); pattern != "" && len(pattern) <= maxSampleText {
		if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			return cmp.Or(shortMatch(parsed), "text")
		}
	}
	length := max(len("text"), int(min(schema.Get("minLength").Float(), maxSampleText)))
	if most := schema.Get("maxLength"); most.IsNumber() {
		length = int(max(0, min(float64(length), most.Float())))
	}
	return strings.Repeat("text", length)[:length]
}

// shortMatch returns a short text that a pattern matches.
func shortMatch(pattern *syntax.Regexp) (text string) {
	switch pattern.Op { //nolint:exhaustive // the rest match the empty text
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, plain := range "aA1" {
			for span := range slices.Chunk(pattern.Rune, 2) {
				if span[0] <= plain && plain <= span[1] {
					return string(plain)
				}
			}
		}
		return string(pattern.Rune[:min(1, len(pattern.Rune))])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortMatch(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(shortMatch(pattern.Sub[0]), pattern.Min) // the parser limits nested repeats to 1,000 in all
	case syntax.OpConcat:
		for _, part := range pattern.Sub {
			text += shortMatch(part)
		}
	}
	return text
}
