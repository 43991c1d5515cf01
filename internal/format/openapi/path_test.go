package openapi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/openapi"
)

// pathTool reads an operation whose one parameter, p, has a pattern.
func pathTool(t *testing.T, path, pattern string) imported.Tool {
	t.Helper()
	const document = "openapi: 3.0.3\npaths: {%q: {get: {parameters: [{name: p, in: path, schema: {pattern: %q}}]}}}"
	return read(t, fmt.Sprintf(document, path, pattern))[0]
}

func withP(value string) string { return `{"p":` + string(jsonyaml.Quote(value)) + `}` }

func TestAValueMaySpanSegments(t *testing.T) {
	for _, c := range []struct{ path, pattern, value, want string }{
		{"/{p=shelves/*}/books", "", "shelves/1", "/shelves/1/books"},
		{"/{p=shelves/*}:move", "", "shelves/a?b#c\r\n%2F..", "/shelves/a%3Fb%23c%0D%0A%252F..:move"},
		{"/{p=files/**}", "", "files/a/b c", "/files/a/b%20c"},
		{"/{p=files/**}", "", "files", "/files"},
		{"/{p}/books", "shelves/[^/]+", "shelves/1", "/shelves/1/books"},
		{"/{p}", `^shelves\/[^\/]+\/files\/.+$`, "shelves/1/files/a/b", "/shelves/1/files/a/b"},
		{"/{p}", "^[^/]+$", "a/b", "/a%2Fb"},
		{"/{p}", "^arn:.+:role/.+$", "arn:a:role/b", "/arn%3Aa%3Arole%2Fb"},
	} {
		tool := pathTool(t, c.path, c.pattern)
		assert.Equal(t, base+c.want, request(t, tool, withP(c.value)).URL)
		assert.JSONEq(t, `["p"]`, string(jsonyaml.ValueOf(tool.Spec.InputSchema).Get("required")))
		assert.True(t, jsonyaml.ValueOf(tool.Spec.InputSchema).Get("properties", "p", "pattern").Exists(), "the declared schema is kept")
	}
}

func TestAValueThatSpansSegmentsCannotLeaveItsShape(t *testing.T) {
	for _, c := range []struct {
		path, pattern string
		values        []string
	}{
		{"/{p=shelves/*}/books", "", []string{"", "shelves", "shelves/", "shelves/..", "shelves/.", "users/1", "shelves/1/keys"}},
		{"/{p=**}", "", []string{"", "/a", "a/", "a//b", "a/../b", "./a"}},
		{"/{p}/books", "shelves/[^/]+", []string{"shelves/..", "admin/shelves/1", "shelves/1/keys"}},
	} {
		for _, value := range c.values {
			_, err := openapi.NewRequest(base, pathTool(t, c.path, c.pattern).Operation, []byte(withP(value)))
			require.ErrorContains(t, err, "p must have the form", value)
		}
	}
}

func TestAPatternDoesNotRenameAnOperation(t *testing.T) {
	tools := read(t, `
openapi: 3.0.0
paths: {"/{p}": {parameters: [{name: p, in: path, schema: {pattern: "a/[^/]+"}}], get: {operationId: same}, put: {operationId: same}}}`)
	assert.Equal(t, "GET /{p}", tools[0].Name)
}
