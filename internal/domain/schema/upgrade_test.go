package schema

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func upgraded(t *testing.T, raw string) string {
	t.Helper()
	document, faults := decode([]byte(raw), "", maxSchemaDepth)
	require.Empty(t, faults)
	Upgrade(document.(map[string]any))
	encoded, err := json.Marshal(document)
	require.NoError(t, err)
	return string(encoded)
}

func TestUpgrade(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{`{"minimum":0,"exclusiveMinimum":true,"maximum":1,"exclusiveMaximum":false}`, `{"exclusiveMinimum":0,"maximum":1}`},
		{
			`{"items":[{"id":"#first"}],"additionalItems":{"$ref":"#/items/0"},"not":{"$ref":"#/additionalItems"}}`,
			`{"prefixItems":[{"$anchor":"first"}],"items":{"$ref":"#/prefixItems/0"},"not":{"$ref":"#/items"}}`,
		},
		{`{"dependencies":{"a":["b"],"c":{"id":"x"}}}`, `{"dependentRequired":{"a":["b"]},"dependentSchemas":{"c":{}}}`},
		{
			inDraft("draft-07", `{"$ref":"#/definitions/a%20b","title":"T","maxLength":1,"definitions":{"a b":{}}}`),
			`{"$ref":"#/$defs/a%20b","title":"T","$defs":{"a b":{}}}`,
		},
		{`{"$recursiveAnchor":true,"items":{"$recursiveRef":"#"}}`, `{"items":{"$ref":"#"}}`},
		{`{"$ref":"#/components/a","components":{"a":{"const":1,"nullable":true}}}`, `{"$ref":"#/components/a","components":{"a":{"enum":[1,null]}}}`},
		{
			`{"nullable":true,"anyOf":[{}],"items":{"$ref":"#/anyOf/0"}}`,
			`{"anyOf":[{"anyOf":[{}]},{"type":"null"}],"items":{"$ref":"#/anyOf/0/anyOf/0"}}`,
		},
		{`{"properties":{"nullable":{},"id":{}},"default":{"nullable":true}}`, `{"properties":{"nullable":{},"id":{}},"default":{"nullable":true}}`},
	} {
		assert.JSONEq(t, c[1], upgraded(t, c[0]))
	}
}

func TestAnUpgradedNullableAcceptsTheSameValues(t *testing.T) {
	t.Parallel()
	for _, property := range nullableSchemas {
		raw := inDraft("draft-04", withWord(property))
		assert.NotContains(t, upgraded(t, raw), "nullable")
		before, after := mustCompile(t, raw), mustCompile(t, upgraded(t, raw))
		for _, sample := range append([]string{`"x"`}, sampleValues...) {
			value := []byte(`{"a":` + sample + `}`)
			assert.Equal(t, before.Validate(value, "") == nil, after.Validate(value, "") == nil, "%s on %s", raw, sample)
		}
	}
}

func TestOpenAPIsExclusiveFlagsNeedNoDraft(t *testing.T) {
	t.Parallel()
	compiled := mustCompile(t, withA(`{"minimum":0,"exclusiveMinimum":true}`))
	assert.Equal(t, "out_of_range /a", summary(compiled.Validate([]byte(`{"a":0}`), "")))
}

func TestGeneratorsSpellingsAreReadAndExported(t *testing.T) {
	t.Parallel()
	const positive = `{"minimum":0,"exclusiveMinimum":true}`
	const tuple = `{"items":[{"type":"string"},{"$ref":"#/properties/a/items/0"}],"additionalItems":{"type":"null"}}`
	const exportedTuple = `{"prefixItems":[{"type":"string"},{"$ref":"#/properties/a/prefixItems/0"}],"items":{"type":"null"}}`
	for _, c := range []struct{ schema, exported, valid, invalid string }{
		{inDraft("draft/2019-09", withA(positive)), `{"exclusiveMinimum":0}`, `1`, `0`},
		{inDraft("draft-07", withA(positive)), `{"exclusiveMinimum":0}`, `1`, `0`},
		{inDraft("draft-04", withA(positive)), `{"exclusiveMinimum":0}`, `1`, `0`},
		{withA(tuple), exportedTuple, `["x","y"]`, `["x",1]`},
		{withA(tuple), exportedTuple, `["x","y",null]`, `["x","y","z"]`},
		{withA(`{"pattern":"^[\\U0001F600-\\U0001F64F]{,2}$"}`), `{"pattern":"^[😀-🙏]{0,2}$"}`, `"😀"`, `"😀😀😀"`},
	} {
		assert.JSONEq(t, withA(c.exported), upgraded(t, c.schema))
		compiled := mustCompile(t, c.schema)
		assert.Empty(t, compiled.Validate([]byte(`{"a":`+c.valid+`}`), ""), c.schema)
		assert.NotEmpty(t, compiled.Validate([]byte(`{"a":`+c.invalid+`}`), ""), c.schema)
	}
}
