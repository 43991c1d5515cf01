package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/domain/schema"
	"skillshub/internal/format/imported"
)

// bodyCheck makes a manifest for an operation whose JSON body is the schema Body, and returns its check of a body.
func bodyCheck(t *testing.T, schemas string) (accepts func(body string) bool, notes string) {
	t.Helper()
	tool := post(t, `requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Body"}}}}`, schemas)
	require.Empty(t, tool.Unusable)
	tool.Spec.Namespace, tool.Spec.Name, tool.Spec.TimeoutMS = "acme", "things", 1000
	definition, err := imported.Define(tool, nil)
	require.NoError(t, err)
	compiled, faults := schema.Compile(definition.InputSchema, "")
	require.Empty(t, faults)
	return func(body string) bool { return len(compiled.Validate([]byte(`{"body":`+body+`}`), "")) == 0 }, strings.Join(definition.Notes, "; ")
}

func ref(name string) string { return `{$ref: "#/components/schemas/` + name + `"}` }

func TestSchemasMeanWhatTheirAuthorsMeant(t *testing.T) {
	for name, c := range map[string]struct{ schemas, good, bad string }{
		"nullable enum":        {`Body: {type: string, enum: [a], nullable: true}`, `null`, `"b"`},
		"exclusive flag":       {`Body: {type: number, minimum: 1, exclusiveMinimum: true}`, `2`, `1`},
		"unquoted enum":        {`Body: {type: string, enum: [1.10, true]}`, `"1.10"`, `"1.1"`},
		"quoted enum":          {`Body: {type: integer, enum: ["1", "2"]}`, `2`, `3`},
		"enum on a list":       {`Body: {type: array, enum: [a, b], items: {type: string}}`, `["a"]`, `[1]`},
		"unquoted null":        {`Body: {type: [string, null]}`, `null`, `1`},
		"int or string":        {`Body: {type: string, format: int-or-string}`, `80`, `true`},
		"required as a flag":   {`Body: {type: object, properties: {a: {type: string, required: true}}}`, `{}`, `{"a": 1}`},
		"read-only":            {`Body: {required: [id, a], properties: {id: ` + ref("ID") + `}}, ID: {readOnly: true}`, `{"a": 1}`, `{}`},
		"overlapping choices":  {`Body: {oneOf: [{type: integer}, {type: number}]}`, `1`, `"a"`},
		"unusable pattern":     {`Body: {type: string, pattern: "("}`, `"a"`, `1`},
		"NUL":                  {`Body: {type: string, pattern: "^[^\0]+$", description: "\0"}`, `"a"`, `1`},
		"repeated key":         {`Body: {type: string, type: integer}`, `1`, `"a"`},
		"a property named ref": {`Body: {properties: {$ref: {type: string}}}`, `{"$ref": "a"}`, `{"$ref": 1}`},
		"cycle":                {`Body: {type: object, properties: {next: ` + ref("Body") + `}}`, `{"next": {"next": {}}}`, `{"next": {"next": 1}}`},
		"closed, with properties in its choices": {
			`Body: {additionalProperties: false, oneOf: [` + ref("A") + `]}, A: {properties: {a: {type: string}}}`,
			`{"a": "x"}`, `{"a": 1}`,
		},
		"closed, with choices that add no property": {
			`Body: {additionalProperties: false, properties: {a: {}}, anyOf: [{required: [a]}]}`, `{"a": 1}`, `{"a": 1, "b": 1}`,
		},
		"a base type that lists its subtypes": {
			`Body: {required: [kind], oneOf: [` + ref("Cat") + `]}, Cat: {allOf: [` + ref("Body") + `, {required: [lives]}]}`,
			`{"kind": "cat", "lives": 9}`, `{"kind": "cat"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			accepts, _ := bodyCheck(t, c.schemas)
			assert.True(t, accepts(c.good))
			assert.False(t, accepts(c.bad))
		})
	}
}

func TestAReferenceBombIsNotExpanded(t *testing.T) {
	schemas := []byte("Body: " + ref("L0") + ", L40: {type: string}")
	for level := range 40 {
		next := ref(fmt.Sprint("L", level+1))
		schemas = fmt.Appendf(schemas, ", L%d: {type: object, properties: {a: %s, b: %[2]s, c: %[2]s}}", level, next)
	}
	accepts, _ := bodyCheck(t, string(schemas))
	assert.True(t, accepts(`{"a": {"b": {}}}`))
	assert.False(t, accepts(`{"a": {"b": 1}}`))
}

func TestASchemaThatWrapsItselfManyTimesIsRead(t *testing.T) {
	var properties []byte
	for i := range 300 {
		properties = fmt.Appendf(properties, "p%d: {description: Part %[1]d, allOf: [%s]}, ", i, ref("Body"))
	}
	accepts, _ := bodyCheck(t, "Body: {type: object, properties: {"+string(properties)+"}}")
	assert.True(t, accepts(`{"p1": {"p2": {}}}`))
	assert.False(t, accepts(`{"p1": 1}`))
}

func TestASchemaThatDoesNotFitIsSimplified(t *testing.T) {
	var wide strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&wide, "p%d: {type: string, description: %s}, ", i, strings.Repeat("a", 200))
	}
	for name, large := range map[string]string{
		"wide":       "{properties: {" + wide.String() + "}}",
		"referenced": ref("Wide"),
		"deep":       strings.Repeat("{properties: {a: ", 100) + "{}" + strings.Repeat("}}", 100),
	} {
		t.Run(name, func(t *testing.T) {
			accepts, notes := bodyCheck(t, "Body: {properties: {id: {type: integer}, large: "+large+"}}, Wide: {properties: {"+wide.String()+"}}")
			assert.Contains(t, notes, "simplified")
			assert.True(t, accepts(`{"id": 1, "large": {"p1": "a"}}`))
			assert.False(t, accepts(`{"id": "a"}`))
		})
	}
}

func TestAReadOnlyPropertyIsNotRequiredByAnyBranch(t *testing.T) {
	shared := `, HasID: {properties: {id: {readOnly: true}}}, Needs: {required: [id, name]}, Extends: {allOf: [` + ref("Needs") + `]}`
	for _, body := range []string{
		`{allOf: [{properties: {id: {readOnly: true}}}, {required: [id, name]}]}`,
		`{required: [id, name], allOf: [` + ref("HasID") + `]}`,
		`{required: [id, name], properties: {id: {allOf: [{readOnly: true}]}}}`,
		`{properties: {id: {readOnly: true}}, oneOf: [{required: [id, name]}]}`,
		`{allOf: [` + ref("Extends") + `, ` + ref("HasID") + `]}`,
	} {
		accepts, _ := bodyCheck(t, "Body: "+body+shared)
		assert.True(t, accepts(`{"name": "a"}`), body)
		assert.False(t, accepts(`{"id": 1}`), body)
	}

	accepts, _ := bodyCheck(t, `Body: {allOf: [`+ref("HasID")+`, `+ref("Needs")+`], properties: {owner: `+ref("Needs")+`}}`+shared)
	assert.True(t, accepts(`{"name": "a", "owner": {"id": 1, "name": "b"}}`))
	assert.False(t, accepts(`{"name": "a", "owner": {"name": "b"}}`), "another use of the schema still requires it")
}

func TestAWriteOnlyPropertyIsNotRequiredOfAReply(t *testing.T) {
	reply := `{type: object, required: [id, key], allOf: [` + ref("Key") + `]}`
	tool := post(t, `responses: {200: {content: {application/json: {schema: `+reply+`}}}}`,
		`Key: {properties: {id: {readOnly: true}, key: {writeOnly: true}}}`)
	assert.Contains(t, string(tool.Spec.OutputSchema), `"required":["id"]`)
}
