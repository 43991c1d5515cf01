package openapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/format/imported"
	"skillshub/internal/format/openapi"
)

func request(t *testing.T, tool imported.Tool, params string) openapi.Request {
	t.Helper()
	require.Empty(t, tool.Unusable)
	written, err := openapi.NewRequest(tool.Endpoint, tool.Operation, []byte(params))
	require.NoError(t, err)
	return written
}

// The rows are those of "Style Examples" in OpenAPI 3.0.4. An empty cell is one that it leaves undefined.
func TestStyles(t *testing.T) {
	values := []string{`"blue"`, `["blue","black"]`, `{"R":100,"G":200}`}
	for declared, want := range map[string][3]string{
		"in: path, style: matrix":                {"/;color=blue", "/;color=blue,black", "/;color=R,100,G,200"},
		"in: path, style: matrix, explode: true": {"/;color=blue", "/;color=blue;color=black", "/;R=100;G=200"},
		"in: path, style: label":                 {"/.blue", "/.blue,black", "/.R,100,G,200"},
		"in: path, style: label, explode: true":  {"/.blue", "/.blue.black", "/.R=100.G=200"},
		"in: path":                               {"/blue", "/blue,black", "/R,100,G,200"},
		"in: path, explode: true":                {"/blue", "/blue,black", "/R=100,G=200"},
		"in: query, explode: false":              {"/?color=blue", "/?color=blue,black", "/?color=R,100,G,200"},
		"in: query":                              {"/?color=blue", "/?color=blue&color=black", "/?R=100&G=200"},
		"in: query, style: spaceDelimited":       {"", "/?color=blue%20black", "/?color=R%20100%20G%20200"},
		"in: query, style: pipeDelimited":        {"", "/?color=blue%7Cblack", "/?color=R%7C100%7CG%7C200"},
		"in: query, style: deepObject":           {"", "", "/?color%5BR%5D=100&color%5BG%5D=200"},
	} {
		path := "/"
		if strings.HasPrefix(declared, "in: path") {
			path = "/{color}"
		}
		tool := read(t, fmt.Sprintf("openapi: 3.0.4\npaths: {%q: {get: {parameters: [{name: color, %s}]}}}", path, declared))[0]
		for i, value := range values {
			if want[i] != "" {
				assert.Equal(t, base+want[i], request(t, tool, `{"color":`+value+`}`).URL, declared)
			}
		}
	}
}

func TestHeadersCookiesAndJSONParams(t *testing.T) {
	tool := post(t, `parameters: [{name: X-IDs, in: header}, {name: a, in: cookie}, {name: b, in: cookie},
  {name: filter, in: query, content: {application/json: {}}}, {name: unset, in: query}, {name: page, in: query}]`, "")
	written := request(t, tool, `{"X-IDs":[1,9007199254740993],"a":"x; y=z","b":true,"filter":{"a":1},"unset":null,"page":2.0}`)
	assert.Equal(t, base+"/things?filter=%7B%22a%22%3A1%7D&page=2", written.URL)
	assert.Equal(t, "1,9007199254740993", written.Header.Get("X-IDs"))
	assert.Equal(t, "a=x%3B%20y=z; b=true", written.Header.Get("Cookie"))
	assert.Nil(t, written.Body)
}

func TestBodies(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	for _, c := range []struct{ content, value, wantType, want string }{
		{`application/xml: {}, application/json: {}`, `{"a":1.50}`, "application/json", `{"a":1.50}`},
		{`"*/*": {schema: {type: object}}`, `{}`, "application/json", `{}`},
		{`application/json-patch+json: {}, application/merge-patch+json: {}`, `{}`, "application/merge-patch+json", `{}`},
		{`text/plain: {schema: {type: string}}`, `"a\nb"`, "text/plain", "a\nb"},
		{`image/png: {}`, `"AAE="`, "image/png", "\x00\x01"},
		{`"*/*": {schema: {}}`, `"AAE="`, "application/octet-stream", "\x00\x01"},
		{`image/png: {schema: {type: string, format: byte}}`, `"AAE="`, "image/png", "AAE="},
		{`image/png: {schema: {type: string, contentEncoding: base64url}}`, `"-_8"`, "image/png", "-_8"},
		{`multipart/form-data: {}, application/json: {schema: {properties: {a: {format: byte}}}}`, `{}`, "application/json", `{}`},
		{form + `: {}`, `{"a":"x&y=z","b":[1,2]}`, form, "a=x%26y%3Dz&b=1&b=2"},
		{form + `: {}`, `{"a":{"b":1}}`, form, "a=%7B%22b%22%3A1%7D"},
		{form + `: {schema: {properties: {a: {}}}, encoding: {a: {style: deepObject}}}`, `{"a":[{"b":1}]}`, form, "a%5B0%5D%5Bb%5D=1"},
	} {
		written := request(t, post(t, "requestBody: {content: {"+c.content+"}}", ""), `{"body":`+c.value+`}`)
		assert.Equal(t, c.wantType, written.Header.Get("Content-Type"))
		assert.Equal(t, c.want, string(written.Body))
	}
}

func TestSwagger(t *testing.T) {
	tools := read(t, `
swagger: "2.0"
paths:
  /json:
    post:
      parameters:
        - {name: pet, in: body, required: true, schema: {$ref: "#/definitions/Pet"}}
        - {name: csv, in: query, type: array}
        - {name: multi, in: query, type: array, collectionFormat: multi}
        - {name: tsv, in: query, type: array, collectionFormat: tsv}
  /form: {post: {parameters: [{name: tags, in: formData, type: array}]}}
  /upload: {post: {parameters: [{name: file, in: formData, type: file}]}}
definitions: {Pet: {type: object}}`)

	written := request(t, tools[0], `{"body":{"a":1},"csv":[1,2],"multi":[1,2],"tsv":[1,2]}`)
	assert.Equal(t, base+"/json?csv=1,2&multi=1&multi=2&tsv=1%092", written.URL)
	assert.JSONEq(t, `{"a":1}`, string(written.Body))
	assert.Equal(t, "tags=a,b", string(request(t, tools[1], `{"body":{"tags":["a","b"]}}`).Body))
	assert.Equal(t, []string{"file|file|application/octet-stream|a"}, partsOf(t, request(t, tools[2], `{"body":{"file":"YQ=="}}`)))
}

func TestAValueIsOnlyData(t *testing.T) {
	tool := read(t, `
openapi: 3.0.0
paths:
  /a/{p}/b: {get: {parameters: [{name: q, in: query}, {name: H, in: header}, {name: c, in: cookie}]}}`)[0]
	pieces := []string{"..", ".", "/", `\`, "?", "#", "&", "=", ";", "%2e", "%", "@", ":", "{p}", " ", "\r\n", "\x00", "é", "a"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		p, q, h, c := text.Draw(t, "p"), text.Draw(t, "q"), text.Draw(t, "h"), text.Draw(t, "c")
		params, err := json.Marshal(map[string]string{"p": p, "q": q, "H": h, "c": c})
		require.NoError(t, err)
		written, err := openapi.NewRequest(base, tool.Operation, params)
		if p == "" || p == "." || p == ".." || strings.ContainsAny(h, "\r\x00") {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)

		sent, err := url.Parse(written.URL)
		require.NoError(t, err)
		assert.Equal(t, "service.test", sent.Host)
		assert.Equal(t, "/v1/a/"+p+"/b", sent.Path)
		assert.Equal(t, 4, strings.Count(sent.EscapedPath(), "/"))
		assert.Equal(t, url.Values{"q": {q}}, sent.Query())
		assert.Len(t, written.Header, 3)
		assert.Equal(t, h, written.Header.Get("H"))
		cookies, err := http.ParseCookie(written.Header.Get("Cookie"))
		require.NoError(t, err)
		assert.Len(t, cookies, 1)
	})
}
