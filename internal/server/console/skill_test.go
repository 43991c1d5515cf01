package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestSkillPageFollowsItsLife(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/old"))
	h.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{
		{Skill: "team/old", Status: api.StatusOK}, {Skill: "team/old", Status: api.StatusOK}, {Skill: "team/old", Status: api.StatusTimeout},
	}})
	r, day := newReader(t, h.Anonymous()), h.Clock.Now().UTC().Format("2 Jan")
	shown := r.get("/skills/team/old", http.StatusOK)
	assert.Contains(t, shown.html, `height="60"><title>`+day+`: 3</title>`)
	assert.Contains(t, shown.html, `<td>`+day+`</td><td class="number">3</td><td class="number">1</td>`)

	h.Clock.Advance(400 * hubtest.Day)
	h.Post("/v1/admin/sweep", api.SweepRequest{}).Want(http.StatusOK)
	h.Clock.Advance(h.Skill("team/old").RetireAt.Sub(h.Clock.Now()) - 3*hubtest.Day)
	assert.Contains(t, r.get("/skills/team/old", http.StatusOK).text, "will be retired in 3 days")

	h.Publish(hubtest.Manifest("team/new"))
	h.Put("/v1/skills/team/old/state", api.StateChange{State: api.StateRetired, Reason: "too slow", Successor: "team/new"}).Want(http.StatusOK)
	assert.Contains(t, r.get("/skills/team/old", http.StatusGone).text, "UTC. Reason: too slow Use team/new instead.")
	assert.NotContains(t, r.get("/skills/team/old/versions/1.0.0", http.StatusOK).text, "skillshub invoke")
}

func TestPackageFilesAndTheirChanges(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	page := hubtest.SkillMD("guide", "A guide.", "See [the notes](<refs/笔记 #1%.md>), [these](refs/b.md#Part-Two) and [nothing](gone.md).")
	h.PublishFiles("team", map[string]string{"SKILL.md": page, "refs/b.md": "one\ntwo\n[back](../SKILL.md)\n", "old.txt": "x"}, "version=1.0.0")
	h.PublishFiles("team", map[string]string{
		"SKILL.md": page, "refs/b.md": "one\n2\n[back](../SKILL.md)\n", "refs/笔记 #1%.md": "内容", "logo.bin": "\x00\x01", "z.txt": strings.Repeat("line\n", 5000),
	}, "version=1.1.0%2Bb")
	r, files := newReader(t, h.Anonymous()), "/skills/team/guide/versions/1.1.0+b/files/"

	overview := r.get("/skills/team/guide", http.StatusOK)
	assert.Contains(t, overview.html, `href="`+files+`refs/b.md#doc-part-two"`)
	assert.NotContains(t, overview.html, "gone.md")
	assert.Contains(t, r.get(files+"refs/b.md", http.StatusOK).html, `href="`+files+`SKILL.md"`)
	assert.Contains(t, r.get(files+"refs/"+url.PathEscape("笔记 #1%.md"), http.StatusOK).text, "内容")
	r.get(files+"gone.md", http.StatusNotFound)

	changes := r.get("/skills/team/guide/compare?from=1.0.0", http.StatusOK)
	assert.Contains(t, changes.html, "<del>- two</del><ins>+ 2</ins>")
	for _, message := range []string{"old.txt removed", "logo.bin added This file is not UTF-8 text.", "There is too much to show here"} {
		assert.Contains(t, changes.text, message)
	}
	assert.NotContains(t, changes.text, "SKILL.md changed")
	assert.Less(t, strings.Count(changes.html, "<ins>"), 3000)
}

func typedSkill() hubtest.Draft {
	return hubtest.Manifest("team/typed@1.1.0").With("input_schema", map[string]any{"type": "object", "required": []string{"text"}, "properties": map[string]any{
		"text": map[string]any{"type": "string", "example": "hello"}, "count": map[string]any{"type": "integer", "minimum": 1},
		"loud": map[string]any{"type": "boolean"}, "a/b": map[string]any{"type": "array", "items": map[string]any{"type": "string"}},
	}})
}

func TestTryForm(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(typedSkill())
	const path = "/skills/team/typed/try"
	r := newReader(t, h.With(api.ScopeInvoke, "team"))
	assert.Contains(t, r.get(path, http.StatusOK).html, ">\nhello</textarea>")

	form := url.Values{"request_id": {"one"}, "p.text": {"a\r\nb"}, "p.count": {" 9007199254740993 "}, "p.loud": {"false"}, "p.a/b": {""}}
	before := len(h.Endpoint.Calls())
	r.post(path, form, http.StatusOK)
	assert.Contains(t, r.post(path, form, http.StatusOK).text, "replayed")
	calls := h.Endpoint.Calls()[before:]
	require.Len(t, calls, 1)
	assert.Equal(t, `{"count":9007199254740993,"loud":false,"text":"a\nb"}`, string(calls[0].Params)) //nolint:testifylint // JSONEq would round the number

	for field, typed := range map[string][]string{"p.count": {"0", "1,000"}, "p.a/b": {"[1]", "[oops"}, "p.text": {""}} {
		for _, value := range typed {
			form := url.Values{"p.text": {"kept"}}
			form.Set(field, value)
			shown := r.post(path, form, http.StatusBadRequest)
			assert.Regexp(t, `name="`+field+`"[^>]* aria-invalid="true"`, shown.html, value)
			assert.Equal(t, 1, strings.Count(shown.html, "aria-invalid"), value)
		}
	}
	assert.Contains(t, r.post(path, url.Values{"as": {"json"}, "params": {`{"text": "whole"}`}}, http.StatusOK).text, `"text": "whole"`)
	newReader(t, h.With(api.ScopeRead, "team")).post(path, form, http.StatusForbidden)

	h.Publish(hubtest.Manifest("team/typed@0.9.0"))
	assert.Contains(t, r.get("/skills/team/typed/compare?from=0.9.0", http.StatusOK).text, "count inputaddedinteger; ≥ 1")
}

func TestPublishForm(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	r := newReader(t, h.Caller)
	manifest := func(version string) string {
		return fmt.Sprintf("\r\nskill:\r\n  namespace: team\r\n  name: echo\r\n  version: %s\r\n  endpoint: %s\r\n  input_schema: {type: object, required: [text], properties: {text: {type: string}}}\r\n", version, h.Endpoint.URL)
	}
	for source, line := range map[string]int{manifest("one"): 5, "{\n\t\"skill\": {\n\t\t\"name\": 7\n\t}\n}": 3, "{\n\"skill\":\n\n oops}": 4} {
		status := h.Post("/v1/skills?dry_run=true", source).Status
		shown := r.post("/publish", url.Values{"source": {source}, "action": {"publish"}}, status)
		assert.Contains(t, shown.html, fmt.Sprintf(`data-line="%d"`, line), source)
		assert.Contains(t, shown.text, strings.Join(strings.Fields(source), " "))
	}
	assert.Contains(t, r.post("/publish", url.Values{"source": {manifest("1.0.0")}, "action": {"check"}}, http.StatusOK).text, "Nothing was stored")
	h.Get("/v1/skills/team/echo").Want(http.StatusNotFound)

	uploaded := "\ufeff" + manifest("1.0.0")
	assert.Contains(t, r.upload("skill.yaml", []byte(uploaded), "publish", http.StatusOK).text, "published team/echo@1.0.0")
	assert.Equal(t, uploaded, string(h.Get("/v1/skills/team/echo/versions/1.0.0/manifest").Body))

	page := hubtest.SkillMD("guide", "A guide.", "Read.")
	assert.Contains(t, r.upload("SKILL.md", []byte(page), "publish", http.StatusOK).text, "published team/guide@0.1.0")
	assert.Contains(t, r.upload("guide.zip", hubtest.Zip(map[string]string{"SKILL.md": page}), "publish", http.StatusOK).text, "was already published")
	assert.Contains(t, r.post("/publish", nil, http.StatusBadRequest).text, "there is nothing to publish")
}
