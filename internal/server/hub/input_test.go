package hub_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestNoRouteTakesNULOrBrokenText(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	placeholder := regexp.MustCompile(`\{\w+\}`)
	takesNoBody := regexp.MustCompile(`/(yank|signing-secret|pause|runs)$`)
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

func TestListsGiveEachRowOnce(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	for i := range 25 {
		h.Publish(hubtest.Manifest(fmt.Sprintf("team%c/use_rate", 'a'+i)).Needs(rate + "@^1"))
		h.PublishVersions(rate, fmt.Sprintf("1.%d.0", i+1))
		h.With(api.ScopeRead)
	}
	for path, rows := range map[string]int{
		"/v1/skills?": 26, "/v1/namespaces?": 26, "/v1/tokens?": 26, "/v1/audit?action=publish&": 51,
		ratePath + "/versions?": 26, ratePath + "/dependents?": 25,
	} {
		var seen []string
		for cursor := new(""); cursor != nil; {
			page := hubtest.Decode[api.Page[any]](h.Get(path + "limit=10&cursor=" + url.QueryEscape(*cursor)).Want(http.StatusOK))
			assert.LessOrEqual(t, len(page.Items), 10)
			for _, item := range page.Items {
				require.NotContains(t, seen, fmt.Sprint(item), path)
				seen = append(seen, fmt.Sprint(item))
			}
			cursor = page.NextCursor
		}
		assert.Len(t, seen, rows, path)
		for _, bad := range []string{"cursor=%00", "cursor=%ff", "cursor=nonsense", "limit=-1", "limit=ten"} {
			h.Get(path + bad).Refused(api.CodeMalformed)
		}
	}
}

func TestNewSkillIsFirstByNameAmongAThousandAlike(t *testing.T) {
	h := start(t)
	const workers, each = 8, 125
	race(workers, []*hubtest.Hub{h}, func(worker int, to *hubtest.Hub) (reply *hubtest.Reply) {
		for i := range each {
			reply = to.Submit(hubtest.Manifest(fmt.Sprintf("%s_%d", rate, worker*each+i)).With("description", "Get rate, get a rate.").With("timeout_ms", 30_000))
			assert.Equal(t, http.StatusCreated, reply.Status)
		}
		return reply
	})
	h.Publish(hubtest.Manifest(rate).With("description", "Something else."))
	assert.Equal(t, rate, h.Find("get_rate")[0])
}

func TestOddQueriesAreAnswered(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/cloud-drive-storage"))
	h.Publish(hubtest.Manifest(rate).With("description", "查询USD汇率。データベースのテスト"))
	h.Endpoint.Play(hubtest.Hang)
	for _, query := range []string{"%", "_", "a&b:*", strings.Repeat("9", 30), ""} {
		h.Get("/v1/skills/discover?q=" + url.QueryEscape(query)).Want(http.StatusOK)
	}
	assert.Equal(t, []string{"acme/cloud-drive-storage"}, h.Find("cloud drive"))
	for _, query := range []string{"汇率", "USD汇率", "データベース", "ﾃｽﾄ"} {
		assert.Equal(t, []string{rate}, h.Find(query), query)
	}
	assert.Len(t, h.Endpoint.Calls(), 2, "discovery calls no skill")
}
