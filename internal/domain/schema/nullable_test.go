package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// withWord gives property a its schema, which may refer to #/definitions/word.
func withWord(schema string) string {
	return `{"definitions":{"word":{"type":"string","enum":["x","y"]}},"properties":{"a":` + schema + `}}`
}

func inDraft(draft, schema string) string {
	return `{"$schema":"http://json-schema.org/` + draft + `/schema#",` + schema[1:]
}

// Each of these takes null and "x", and refuses 1.5.
var nullableSchemas = []string{
	`{"nullable":true,"type":"string"}`,
	`{"x-nullable":true,"type":"string"}`,
	`{"x-nullable":true,"$ref":"#/definitions/word"}`,
	`{"allOf":[{"$ref":"#/definitions/word"},{"x-nullable":true}]}`,
	`{"nullable":true,"type":["string","null"]}`,
	`{"nullable":true,"type":"string","enum":["x"]}`,
	`{"nullable":true,"enum":["x",null]}`,
	`{"nullable":true,"$ref":"#/definitions/word"}`,
	`{"nullable":true,"allOf":[{"$ref":"#/definitions/word"}]}`,
	`{"nullable":true,"anyOf":[{"type":"string"},{"type":"integer"}]}`,
	`{"nullable":true,"not":{"type":["null","number"]}}`,
	`{"allOf":[{"$ref":"#/definitions/word"},{"nullable":true}]}`,
	`{"oneOf":[{"type":"string","nullable":true},{"type":"integer","nullable":true}]}`,
	`{"oneOf":[{"type":"string","nullable":true},{"type":"null"}]}`,
}

func TestNullableAddsNullAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, property := range nullableSchemas {
		for _, raw := range []string{withWord(property), inDraft("draft-04", withWord(property))} {
			compiled := mustCompile(t, raw)
			assert.Empty(t, compiled.Validate([]byte(`{"a":null}`), ""), raw)
			assert.Empty(t, compiled.Validate([]byte(`{"a":"x"}`), ""), raw)
			assert.NotEmpty(t, compiled.Validate([]byte(`{"a":1.5}`), ""), raw)
		}
	}
	for _, c := range [][3]string{
		{withA(`{"type":"string","nullable":false}`), `{"a":null}`, "wrong_type /a"},
		{withA(`{"const":1,"nullable":true}`), `{"a":null}`, ""},
		{withA(`{"items":{"type":"string","nullable":true}}`), `{"a":[null,1]}`, "wrong_type /a/1"},
		{withWord(`{"nullable":true,"$ref":"#/definitions/word"}`), `{"a":"z"}`, "not_in_enum /a"},
		{`{"properties":{"a":{"$ref":"#/properties/b/allOf/0"},"b":{"nullable":true,"allOf":[{"type":"string"}]}}}`, `{"a":null}`, "wrong_type /a"},
		{`{"nullable":true,"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1}`, ""},
		{`{"nullable":true}`, `null`, ""},
	} {
		assert.Equal(t, c[2], summary(mustCompile(t, c[0]).Validate([]byte(c[1]), "")), c[0])
	}
}

func TestCompareSeesNullable(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{`{"type":"string"}`, `{"type":"string","nullable":true}`},
		{`{"type":"string","enum":["x"]}`, `{"type":"string","enum":["x"],"nullable":true}`},
		{`{"$ref":"#/definitions/word"}`, `{"$ref":"#/definitions/word","nullable":true}`},
		{`{"$ref":"#/definitions/word"}`, `{"type":"string","allOf":[{"$ref":"#/definitions/word"}],"nullable":true}`},
	} {
		plain, nullable := []byte(withWord(c[0])), []byte(withWord(c[1]))
		breaking, undecided := CompareInput(plain, nullable, "")
		assert.Empty(t, append(breaking, undecided...), c[1])
		breaking, _ = CompareInput(nullable, plain, "")
		assert.Contains(t, summary(breaking), "input_narrowed", c[1])
		breaking, _ = CompareOutput(plain, nullable, "")
		assert.Contains(t, summary(breaking), "output_retyped", c[1])
	}
	respelled := func(schema string) []byte { return []byte(withA(schema)) }
	breaking, undecided := CompareInput(respelled(`{"type":["string","null"]}`), respelled(`{"type":"string","nullable":true}`), "")
	assert.Empty(t, append(breaking, undecided...))
	breaking, _ = CompareInput(respelled(`{"nullable":true,"allOf":[{}]}`), respelled(`{"nullable":true,"allOf":[{"maxLength":1}]}`), "")
	assert.Equal(t, "input_narrowed /properties/a/allOf/0", summary(breaking))
}
