package schema

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Defaults only: flags on the command line are parsed later.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

func TestCompareInput(t *testing.T) {
	t.Parallel()
	const tree = `{"$ref":"#/$defs/t","$defs":{"t":{"type":"object","properties":{"next":{"$ref":"#/$defs/t"},"n":{"type":"number"}}}}}`
	const narrowed, undecided = "input_narrowed /s/properties/a", "change_undecided /s/properties/a"
	for _, c := range [][4]string{
		{``, `{"required":["a"]}`, "input_required /s/properties/a"},
		{withA(`{}`), `{}`, "input_removed /s/properties/a"},
		{`{}`, withA(`{"type":"string"}`)},
		{`{}`, `{"additionalProperties":false}`, "input_narrowed /s/additionalProperties"},
		{withA(`{"type":"integer","maximum":1}`), withA(`{"type":"number","maximum":2,"title":"A"}`)},
		{withA(`{"enum":[1,2]}`), withA(`{"const":1}`), narrowed},
		{withA(`{"minimum":1}`), withA(`{"exclusiveMinimum":1}`), narrowed},
		{withA(`{}`), withA(`{"format":"date"}`), narrowed},
		{withA(`{"items":{}}`), withA(`{"items":{"maxLength":3}}`), narrowed + "/items"},
		{withA(`{"pattern":"a"}`), withA(`{"pattern":"b"}`), "", undecided},
		{withA(`{"anyOf":[{"type":"null"}]}`), withA(`{"type":"null"}`), "", undecided + ", " + undecided},
		{withA(`{"anyOf":[{"type":"null"}]}`), withA(`{"anyOf":[{"type":"null","title":"A"}]}`)},
		{tree, strings.Replace(tree, "number", "integer", 1), "input_narrowed /s/$defs/t/properties/n"},
	} {
		breaking, open := CompareInput([]byte(c[0]), []byte(c[1]), "/s")
		assert.Equal(t, c[2], summary(breaking), c[1])
		assert.Equal(t, c[3], summary(open), c[1])
	}
}

func TestCompareLooksInsideAnOptional(t *testing.T) {
	t.Parallel()
	optional := func(inner string) string { return withA(`{"anyOf":[` + inner + `,{"type":"null"}],"default":null}`) }
	model := func(required string) string {
		return `{"properties":{"a":{"anyOf":[{"$ref":"#/$defs/m"},{"type":"null"}]}},"$defs":{"m":{"type":"object","required":[` + required +
			`],"properties":{"id":{},"next":{"anyOf":[{"$ref":"#/$defs/m"},{"type":"null"}]}}}}}`
	}
	const text, narrowed = `{"type":"string"}`, "input_narrowed /properties/a"
	for _, c := range [][3]string{
		{optional(text), optional(`{"type":"integer"}`), narrowed + "/anyOf/0"},
		{optional(`{"enum":["open","closed"]}`), optional(`{"enum":["open","done"]}`), narrowed + "/anyOf/0"},
		{optional(`{"enum":["open"]}`), optional(`{"enum":["open","done"]}`)},
		{optional(text), withA(text), narrowed},
		{withA(text), optional(text)},
		{optional(text), withA(`{"type":["string","null"]}`)},
		{model(``), model(`"id"`), "input_required /$defs/m/properties/id"},
	} {
		breaking, undecided := CompareInput([]byte(c[0]), []byte(c[1]), "")
		assert.Equal(t, c[2], summary(breaking), c[1])
		assert.Empty(t, undecided, c[1])
	}
}

func TestCompareOutput(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{``, withA(`{}`)},
		{withA(`{}`), ``, "output_removed /properties/a"},
		{`{"required":["a"]}`, `{}`, "output_optional /properties/a"},
		{withA(`{"type":"integer"}`), withA(`{"type":"number"}`), "output_retyped /properties/a"},
		{withA(`{"type":"number"}`), withA(`{"type":"integer"}`)},
	} {
		breaking, undecided := CompareOutput([]byte(c[0]), []byte(c[1]), "")
		assert.Equal(t, c[2], summary(breaking), c[1])
		assert.Empty(t, undecided)
	}
}

var (
	sampleValues = strings.Fields(`null true 0 1 1.5 2 3 "" "a" "bb" "2020-01-01" [] [1] [1,1] ["a",2] {} {"b":1} {"b":"a"} {"b":1,"z":null}`)
	sampleRules  = map[string][]string{
		"type": {`"integer"`, `"number"`, `["string","null"]`, `"array"`, `"object"`},
		"enum": {`[1,"a"]`, `[1,1.5,"a",null]`}, "const": {`1`, `"a"`},
		"minimum": {"1", "2"}, "exclusiveMinimum": {"1"}, "maximum": {"1", "2"}, "exclusiveMaximum": {"2"}, "multipleOf": {"0.5", "2"},
		"minLength": {"1", "2"}, "maxLength": {"1", "2"}, "pattern": {`"a"`, `"b"`}, "format": {`"date"`, `"other"`},
		"minItems": {"1"}, "maxItems": {"1"}, "uniqueItems": {"true"}, "required": {`["b"]`}, "maxProperties": {"1"},
		"items": {"false", `{"type":"integer"}`}, "prefixItems": {`[{"type":"string"}]`, `[{}]`}, "contains": {`{"const":1}`},
		"additionalProperties": {"false", `{"type":"null"}`}, "unevaluatedProperties": {"false"}, "patternProperties": {`{"z":{}}`},
		"anyOf": {`[{"type":"null"},{"minimum":1}]`, `[{"type":"null"}]`}, "not": {`{"const":1}`, `{"const":2}`}, "$ref": {`"#"`},
	}
)

func TestCompatibleInputAcceptsWhatTheOlderDid(t *testing.T) {
	t.Parallel()
	keywords := rapid.SampledFrom(slices.Sorted(maps.Keys(sampleRules)))
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		rules := map[string]json.RawMessage{"properties": json.RawMessage(`{"b":{}}`)}
		edit := func(times int) string {
			for range times {
				keyword := keywords.Draw(t, "keyword")
				if _, ok := rules[keyword]; ok && rapid.Bool().Draw(t, "drop") {
					delete(rules, keyword)
				} else {
					rules[keyword] = json.RawMessage(rapid.SampledFrom(sampleRules[keyword]).Draw(t, "rule"))
				}
			}
			raw, err := json.Marshal(rules)
			require.NoError(t, err)
			return withA(string(raw))
		}
		older, newer := edit(rapid.IntRange(0, 6).Draw(t, "rules")), edit(rapid.IntRange(1, 2).Draw(t, "edits"))
		if breaking, undecided := CompareInput([]byte(older), []byte(newer), ""); older == newer || len(breaking)+len(undecided) > 0 {
			return
		}
		before, after := mustCompile(t, older), mustCompile(t, newer)
		for _, sample := range sampleValues {
			if value := []byte(`{"a":` + sample + `}`); before.Validate(value, "") == nil {
				checked++
				require.Empty(t, after.Validate(value, ""), "%s to %s on %s", older, newer, value)
			}
		}
	})
	assert.Greater(t, checked, 100)
}
