package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/openapi"
)

const base = "https://service.test/v1"

func read(t *testing.T, document string) []imported.Tool {
	t.Helper()
	listing, err := openapi.Read(t.Context(), openapi.Input{Text: []byte(document), BaseURL: base})
	require.NoError(t, err)
	return listing.Tools
}

// post reads a document whose one operation is POST /things. Both arguments are members of YAML flow mappings.
func post(t *testing.T, operation, schemas string) imported.Tool {
	t.Helper()
	return read(t, "openapi: 3.0.3\npaths: {/things: {post: {"+operation+"}}}\ncomponents: {schemas: {"+schemas+"}}")[0]
}

func TestAnOperationBecomesATool(t *testing.T) {
	tool := read(t, `
openapi: 3.1.0
paths:
  /pets/{id}/{undeclared}:
    parameters:
      - {name: id, in: path, schema: {type: integer}}
      - {name: limit, in: query, schema: {type: string}}
    get:
      operationId: getPet
      summary: Get a pet
      tags: [pets]
      parameters:
        - {name: limit, in: query, required: true, schema: {$ref: "#/components/schemas/Limit", default: 5}}
        - {name: id, in: query, schema: {type: string}}
        - {name: Host, in: header}
        - {name: not a header, in: header}
      responses:
        200: {content: {application/xml: {}, application/json: {schema: {type: array}}}}
components: {schemas: {Limit: {type: integer}}}`)[0]

	assert.Equal(t, "getPet", tool.Name)
	assert.Equal(t, []string{"method:GET", "tag:pets"}, tool.Labels)
	assert.True(t, tool.Spec.Idempotent)
	assert.Equal(t, "application/json", tool.Operation.Accept)
	assert.JSONEq(t, `{"type": "object", "additionalProperties": false, "required": ["id", "limit", "undeclared"], "properties": {
		"id": {"type": "integer"}, "undeclared": {"type": "string"}, "limit": {"type": "integer", "default": 5}, "id_query": {"type": "string"}
	}}`, string(tool.Spec.InputSchema))
	assert.JSONEq(t, `{"type": "object", "properties": {"value": {"type": "array"}}}`, string(tool.Spec.OutputSchema))
}

func TestTheBaseURLComesFromTheServers(t *testing.T) {
	for head, want := range map[string]string{
		"openapi: 3.0.0": "http://docs.test/",
		"openapi: 3.0.0\nservers: [{url: ../api}]":         "http://docs.test/api",
		"openapi: 3.0.0\nservers: [{url: 'https://a/b#'}]": "https://a/b",
		"openapi: 3.0.0\nservers: [{url: 'https://{tenant}.a'}, {url: 'https://a:{port}', variables: {port: {default: 8443}}}]": "https://a:8443",
		"swagger: 2.0\nbasePath: /v2":                   "http://docs.test/v2",
		"swagger: 2.0\nhost: a\nschemes: [http, https]": "https://a/",
	} {
		listing, err := openapi.Read(t.Context(), openapi.Input{Text: []byte(head + "\npaths: {/a: {get: {}}}"), URL: "http://docs.test/specs/a.yaml"})
		require.NoError(t, err, head)
		assert.Equal(t, want, listing.Tools[0].Endpoint, head)
	}
}

func TestABrokenDocumentIsRefusedWithItsPlace(t *testing.T) {
	for document, want := range map[string]string{
		"{\"openapi\": \"3.0.0\",\n \"paths\": {,}}": "line 2",
		"openapi: 3.0.0\npaths:\n\t/a: {}":           "line 3",
		"asyncapi: 3.0.0":                            "not an OpenAPI document",
		"openapi: 3.0.0\npaths: []":                  "paths must be an object",
		"openapi: 3.0.0\npaths: {/a: {get: {}}}":     "give base_url",
	} {
		_, err := openapi.Read(t.Context(), openapi.Input{Text: []byte(document)})
		problem, ok := errors.AsType[*api.Problem](err)
		require.True(t, ok, document)
		assert.Contains(t, problem.Errors[0].Message, want)
	}
}

func TestAFaultCostsOnlyItsOwnOperation(t *testing.T) {
	tools := read(t, `
openapi: 3.0.0
paths:
  /missing: {get: {parameters: [{$ref: "#/nowhere"}]}}
  /loop: {get: {parameters: [{$ref: "#/x-loop"}]}}
  /file: {get: {parameters: [{$ref: "shared.yaml#/limit"}]}}
  /good: {get: {responses: {200: {$ref: "#/nowhere"}}}}
x-loop: {$ref: "#/x-loop"}`)
	assert.Contains(t, tools[0].Unusable, "points at nothing")
	assert.Contains(t, tools[1].Unusable, "only leads to more references")
	assert.Contains(t, tools[2].Unusable, "names a file")
	assert.Empty(t, tools[3].Unusable)
	assert.Contains(t, tools[3].Warnings[0], "the output schema was left out")
}

func TestOperationsThatShareAnIDAreNamedByRoute(t *testing.T) {
	tools := read(t, "openapi: 3.0.0\npaths: {/a: {get: {operationId: same}, put: {operationId: same}}}")
	assert.Equal(t, []string{"GET /a", "PUT /a"}, []string{tools[0].Name, tools[1].Name})
}

func TestOneLargePartCannotBeCopiedWithoutEnd(t *testing.T) {
	openapi.SetMaxWritten(t, 1<<20)
	var document strings.Builder
	document.WriteString(`{"openapi": "3.0.0", "x-op": {"parameters": [{"name": "a", "in": "query", "schema": {"allOf": [{}`)
	document.WriteString(strings.Repeat(",{}", 100) + `]}}]}, "paths": {"x-first": 0`)
	for i := range 100 {
		fmt.Fprintf(&document, `, "/%d": {"get": {"$ref": "#/x-op"}}`, i)
	}
	_, err := openapi.Read(t.Context(), openapi.Input{Text: []byte(document.String() + "}}"), BaseURL: base})
	require.ErrorContains(t, err, "over 1 MiB")
}

func TestReadingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := openapi.Read(ctx, openapi.Input{Text: []byte("openapi: 3.0.0\npaths: {/a: {get: {}}}"), BaseURL: base})
	require.ErrorIs(t, err, context.Canceled)
}
