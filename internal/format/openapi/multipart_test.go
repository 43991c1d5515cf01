package openapi_test

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/domain/schema"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/openapi"
)

func upload(t *testing.T, media, schemas string) imported.Tool {
	t.Helper()
	return post(t, "requestBody: {content: {multipart/form-data: {"+media+"}}}", schemas)
}

func fitsInput(t *testing.T, tool imported.Tool, body string) bool {
	t.Helper()
	compiled, faults := schema.Compile(tool.Spec.InputSchema, "")
	require.Empty(t, faults)
	return len(compiled.Validate([]byte(`{"body":`+body+`}`), "")) == 0
}

// partsOf lists a multipart body's parts as "name|file name|type|content".
func partsOf(t *testing.T, written openapi.Request) (parts []string) {
	t.Helper()
	_, parameters, err := mime.ParseMediaType(written.Header.Get("Content-Type"))
	require.NoError(t, err)
	form := multipart.NewReader(bytes.NewReader(written.Body), parameters["boundary"])
	for part, err := form.NextPart(); err == nil; part, err = form.NextPart() {
		content, err := io.ReadAll(part)
		require.NoError(t, err)
		columns := []string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)}
		parts = append(parts, strings.Join(columns, "|"))
	}
	return parts
}

func TestMultipart(t *testing.T) {
	tool := upload(t, `schema: {allOf: [`+ref("Upload")+`]}, encoding: {photos: {contentType: image/png}}`,
		`Upload: {properties: {photos: {type: array, items: {type: string, format: binary}}}}`)
	written := request(t, tool, `{"body":{"photos":["YQ==","Yg"],"meta":{"a":1},"x\"\r\nEvil: 1":"text"}}`)
	assert.Equal(t, []string{
		`meta||application/json|{"a":1}`, "x%22%0D%0AEvil: 1|||text", "photos|photos|image/png|a", "photos|photos|image/png|b",
	}, partsOf(t, written), "files come last")

	_, err := openapi.NewRequest(base, tool.Operation, []byte(`{"body":{"photos":["not base64!"]}}`))
	require.EqualError(t, err, "body.photos is a file: give its bytes in base64")
}

func TestUploads(t *testing.T) {
	const (
		named   = `{"content":"YQ==","filename":"a.wav","content_type":"audio/wav"}`
		unnamed = "f|f|application/octet-stream|a"
	)
	field := func(described string) string { return `schema: {properties: {f: ` + described + `}}` }
	file, png := ref("File"), `{contentMediaType: image/png}`
	for name, c := range map[string]struct{ media, body, want string }{
		"a lone file":       {`schema: ` + file, `"YQ=="`, "file|file|application/octet-stream|a"},
		"a lone named file": {`schema: ` + file, named, "file|a.wav|audio/wav|a"},
		"a lone list":       {`schema: {type: array, items: ` + png + `}`, `["YQ=="]`, "file|file|image/png|a"},
		"no named parts":    {`schema: {type: array}`, `{"columns":["a"]}`, "columns|||a"},
		"a named file":      {field(file), `{"f":` + named + `}`, "f|a.wav|audio/wav|a"},
		"a list of them":    {field(`{type: array, items: ` + file + `}`), `{"f":[` + named + `]}`, "f|a.wav|audio/wav|a"},
		"only its content":  {field(file), `{"f":{"content":"YQ=="}}`, unnamed},
		"not a file":        {field(`{oneOf: [` + png + `, {type: object}]}`), `{"f":{"id":1}}`, `f||application/json|{"id":1}`},
		"binary encoding":   {field(`{type: string, contentEncoding: binary}`), `{"f":"YQ=="}`, unnamed},
		"null for a file":   {field(`{type: [string, "null"], contentEncoding: binary}`), `{"f":null,"g":1}`, "g|||1"},
		"a media type":      {field(png), `{"f":"YQ=="}`, "f|f|image/png|a"},
		"the encoding wins": {field(png) + `, encoding: {f: {contentType: image/gif}}`, `{"f":"YQ=="}`, "f|f|image/gif|a"},
		"base64 text":       {field(`{contentMediaType: image/png, contentEncoding: base64}`), `{"f":"YQ=="}`, "f|||YQ=="},
		"a text type":       {field(`{contentMediaType: text/csv}`), `{"f":"a,b"}`, "f|||a,b"},
		"a quote in a name": {
			field(png), `{"f":{"content":"YQ==","filename":"a\"; name=\"b\\"}}`, "f|a%22; name=%22b%5C|image/png|a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			tool := upload(t, c.media, "File: {type: string, format: binary}")
			assert.True(t, fitsInput(t, tool, c.body))
			assert.Equal(t, []string{c.want}, partsOf(t, request(t, tool, `{"body":`+c.body+`}`)))
		})
	}
}

func TestAnUploadThatCannotBeSentIsRefused(t *testing.T) {
	tool := upload(t, `schema: {properties: {f: {format: binary}}}`, "")
	assert.False(t, fitsInput(t, tool, `{"f":{"filename":"a"}}`))
	for body, want := range map[string]string{
		`["a"]`: "give an object",
		`{"f":{"content":"","filename":"a\r\nEvil: 1"}}`:       "line break",
		`{"f":{"content":"","content_type":"a/b\r\nEvil: 1"}}`: "line break",
		`{"f":{"content":"","content_type":"a/b\""}}`:          "must be a media type",
		`{"f":{"content":"","content_type":"png"}}`:            "must be a media type",
	} {
		_, err := openapi.NewRequest(base, tool.Operation, []byte(`{"body":`+body+`}`))
		require.ErrorContains(t, err, want, body)
	}
}

func TestOnlyAPartTakesAFileName(t *testing.T) {
	tools := read(t, `
openapi: 3.0.3
paths:
  /form: {post: {requestBody: {content: {multipart/form-data: {schema: {properties: {f: {$ref: "#/x-file"}}}}}}}}
  /json: {post: {requestBody: {content: {application/json: {schema: {properties: {f: {$ref: "#/x-file"}}}}}}}}
x-file: {type: string, format: binary}`)
	assert.True(t, fitsInput(t, tools[0], `{"f":{"content":""}}`))
	assert.False(t, fitsInput(t, tools[1], `{"f":{"content":""}}`))
}

func TestMultipartIsPreferredToJSONThatHasAFile(t *testing.T) {
	media := `{schema: ` + ref("Form") + `}`
	tool := post(t, `requestBody: {content: {application/json: `+media+`, multipart/form-data: `+media+`}}`,
		`Form: {allOf: [{properties: {f: {type: string, format: binary}}}]}`)
	assert.Equal(t, []string{"f|f|application/octet-stream|a"}, partsOf(t, request(t, tool, `{"body":{"f":"YQ=="}}`)))
}
