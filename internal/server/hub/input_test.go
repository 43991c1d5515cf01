package hub_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
)

func TestNoRouteTakesNULOrBrokenText(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	placeholder := regexp.MustCompile(`\{\w+\}`)
	// A callback with no signature is refused before its body is read.
	takesNoBody := regexp.MustCompile(`/(yank|signing-secret|pause|runs|sync|callback|rekey|prune-vectors)$`)
	known := strings.NewReplacer("{namespace}", "acme", "{name}", "get_rate", "{version}", "1.0.0")
	for _, route := range h.Replica.API.Routes() {
		method, pattern, _ := strings.Cut(route, " ")
		for _, bad := range []string{"%00", "%ff"} {
			if path := placeholder.ReplaceAllString(pattern, bad); path != pattern {
				h.Do(method, path, nil).Want(http.StatusBadRequest)
			}
		}
		if method == http.MethodGet || method == http.MethodDelete || takesNoBody.MatchString(pattern) {
			continue
		}
		for _, body := range []string{`{"name": "\u0000"}`, `{"name": "\ud800"}`, "{\"name\": \"\xff\"}", `{"name": "a",}`, `{"name": "a", "name": "b"}`} {
			h.Do(method, placeholder.ReplaceAllString(known.Replace(pattern), "x"), body).Want(http.StatusBadRequest)
		}
	}
}

func TestBodiesOfTheWrongShapeAreRefused(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	for _, body := range []string{``, `[]`, `7`, `null`, `{"surprise": 1}`, strings.Repeat("[", 1000), strings.Repeat(" ", 1<<20+1)} {
		for _, reply := range []*hubtest.Reply{
			h.Post("/v1/skills", body), h.Post("/v1/tokens", body), h.Post("/v1/usage", body),
			h.Put(ratePath+"/state", body), h.Put(ratePath+"/versions/1.0.0/endpoint", body), h.Put("/v1/admin/permissions", body),
		} {
			assert.Equal(t, 4, reply.Status/100, "%.20q gave %s", body, reply.Body)
		}
	}
}

func TestManifestIsReadAsEditorsSaveIt(t *testing.T) {
	h := start(t)
	wide := func(text string) []byte {
		encoded, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
		require.NoError(t, err)
		return encoded
	}
	const description = "汇率 | a; b && `c` <script>"
	forms := map[string]string{
		"json": "{\"skill\": {\"namespace\": \"acme\", \"name\": %q,\n\"version\": \"1.0.0\", \"description\": %q, \"input_schema\": {\"required\": [\"a\"]}}}\n",
		"yaml": "skill:\n  namespace: acme\n  name: %q\n  version: 1.0.0\n  description: %q\n  input_schema: {required: [a]}\n",
	}
	savers := map[string]func(string) []byte{
		"plain": func(text string) []byte { return []byte(text) },
		"mark":  func(text string) []byte { return []byte("\ufeff" + text) },
		"crlf":  func(text string) []byte { return bytes.ReplaceAll([]byte(text), []byte("\n"), []byte("\r\n")) },
		"wide":  wide,
	}
	h.Header.Set("Content-Type", "application/x-www-form-urlencoded") // what curl -d sends
	for format, form := range forms {
		for saver, save := range savers {
			name := format + "_" + saver
			source := save(fmt.Sprintf(form, name, description))
			h.Publish(source, "endpoint="+h.Endpoint.URL)
			assert.Equal(t, description, h.Skill("acme/"+name).Description)
			assert.Equal(t, source, h.Get("/v1/skills/acme/"+name+"/versions/1.0.0/manifest").Body)
		}
	}
}
