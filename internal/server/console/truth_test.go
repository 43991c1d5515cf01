package console_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/testkit/hubtest"
)

// demandingSchema gives no example, and refuses most guesses.
const demandingSchema = `{"type": "object", "required": ["unit", "depth", "place", "days", "code", "on", "note"], "properties": {
	"unit": {"enum": ["it's $C", "F"]}, "depth": {"type": "integer", "default": 3}, "on": {"type": "string", "format": "date"},
	"place": {"anyOf": [{"$ref": "#/$defs/place"}, {"type": "null"}]}, "code": {"type": "string", "pattern": "^[A-Z]{3}-\\d+$"},
	"days": {"type": "array", "minItems": 2, "items": {"type": "number", "exclusiveMinimum": 5, "maximum": 5.5}},
	"note": {"anyOf": [{"type": "string", "minLength": 9}, {"type": "null"}]}},
	"oneOf": [{"required": ["id"], "properties": {"id": {"type": "integer", "minimum": 7}}}, {"required": ["slug"], "properties": {"slug": {}}}],
	"$defs": {"place": {"type": "object", "required": ["city"], "properties": {"city": {"type": "string", "maxLength": 2}}}}}`

func demandingSkill(id string) hubtest.Draft {
	schema := jsonyaml.Value(demandingSchema).Tree(func(scalar jsonyaml.Value) any {
		if scalar.IsNumber() {
			return scalar.Float()
		}
		return scalar.Str()
	})
	return hubtest.Manifest(id).With("input_schema", schema).Without("output_schema")
}

func TestParamsWithChoicesAreShown(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(demandingSkill("team/forecast"))
	h.Publish(hubtest.Manifest("team/odd").With("input_schema", map[string]any{
		"required": []string{"n"}, "properties": map[string]any{"n": map[string]any{"type": "integer", "not": map[string]any{"const": 1}}},
	}))
	r := newReader(t, h.Caller)
	overview := r.get("/skills/team/forecast", http.StatusOK).text
	for _, text := range []string{"place.city", "length ≥ 9", "required in shape 2 of 2", "samples that fit", "the scope invoke"} {
		assert.Contains(t, overview, text)
	}
	assert.Regexp(t, `name="p.note" class="text"(?s:.*)name="p.id"(?s:.*)name="p.slug"`, r.get("/skills/team/forecast/try", http.StatusOK).html)
	assert.Contains(t, r.get("/skills/team/odd", http.StatusOK).text, "correct the params first")
}

func TestASkillsPageGivesDatesAndRefusals(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	r, today := newReader(t, h.Anonymous()), h.Clock.Now().UTC().Format("2 Jan 2006")
	h.Publish(hubtest.Manifest("team/gone"))
	h.Put("/v1/skills/team/gone/versions/1.0.0/yank", nil)
	h.Publish(hubtest.Manifest("team/picky"))
	h.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{
		{Skill: "team/picky", Status: api.StatusOK}, {Skill: "team/picky", Status: api.StatusError, Code: "NO_SUCH_CITY"},
	}})
	h.Put("/v1/skills/team/picky/state", api.StateChange{State: api.StateDeprecated, Reason: "too picky"}).Want(http.StatusOK)
	h.Clock.Advance(2 * hubtest.Day)

	for _, path := range []string{"/skills/team/gone", "/skills/team/gone/versions/1.0.0"} {
		assert.Contains(t, r.get(path, http.StatusOK).text, "Version 1.0.0 was yanked on "+today)
	}
	assert.Regexp(t, "deprecated. That began on "+today+".*too picky.*refused1of the rest succeed100%", r.get("/skills/team/picky", http.StatusOK).text)
	assert.Contains(t, r.get("/", http.StatusOK).text, "1 refused")
}

func TestCompareShowsEveryDifference(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/echo").With("usage", "Pay Bob"))
	h.Publish(hubtest.Manifest("team/echo@1.0.1").With("usage", "Pay\u200b Bob").With("endpoint", h.Endpoint.URL+"/next"),
		"endpoint="+h.Endpoint.URL+"/moved")
	for i := range 50 {
		h.Publish(hubtest.Manifest(fmt.Sprint("team/echo@1.1.", i)))
	}
	r := newReader(t, h.Anonymous())
	forwards := r.get("/skills/team/echo/compare?from=1.0.0&to=1.0.1", http.StatusOK).text
	assert.Contains(t, forwards, `+ Pay\u200b Bob`)
	assert.Contains(t, forwards, "+ "+h.Endpoint.URL+"/moved")
	assert.NotContains(t, forwards, "backwards")
	assert.Contains(t, r.get("/skills/team/echo/compare?from=1.0.1&to=1.0.0", http.StatusOK).text, "backwards")
	assert.Contains(t, r.get("/skills/team/echo/versions", http.StatusOK).html, "<option>1.0.0</option>")
}

func TestAFullPageOfHitsGivesNoCount(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for i := range 21 {
		h.Publish(hubtest.Manifest(fmt.Sprint("team/rate_", i)))
	}
	r := newReader(t, h.Anonymous())
	assert.Contains(t, r.get("/?q=rate&collapse=false", http.StatusOK).text, "The top matches, best first")
	assert.Contains(t, r.get("/", http.StatusOK).text, "21 skills, by name")
}

func TestTrySendsWhatItShows(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/echo"))
	h.Publish(hubtest.Manifest("team/echo@1.1.0"), "canary=99")
	const path = "/skills/team/echo/try"
	r := newReader(t, h.Caller)
	for _, typed := range []string{"", " ", "  a ", "\na\n\nb\n"} {
		form := r.get(path, http.StatusOK).form("p.text", strings.ReplaceAll(typed, "\n", "\r\n"), "empty.p.text", "on")
		assert.Contains(t, r.post(path, form, http.StatusOK).text, "from team/echo@1.0.0")
		assert.JSONEq(t, `{"text":`+string(jsonyaml.Quote(typed))+`}`, string(h.Endpoint.LastCall().Params))
	}
	assert.Contains(t, r.post(path, r.get(path+"?version=1.1.0", http.StatusOK).form("p.text", "a"), http.StatusOK).text, "from team/echo@1.1.0")
	assert.Contains(t, r.get("/skills/team/echo", http.StatusOK).text, "skillshub invoke team/echo@1.0.0")
}

func TestMyTasksAreListed(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("team/launch").With("category", "dangerous"))
	const path = "/skills/team/launch/try"
	agent := h.With(api.ScopeInvoke, "team")
	r := newReader(t, agent)
	var newestFirst []string
	for range 3 {
		h.Clock.Advance(time.Second)
		shown := r.post(path, r.get(path, http.StatusOK).form("p.text", "go"), http.StatusOK)
		assert.Contains(t, shown.text, "All my tasks")
		newestFirst = append([]string{regexp.MustCompile(`task_\w+`).FindString(shown.text)}, newestFirst...)
	}
	listed, err := client.Collect(agent.Client.Tasks(t.Context()))
	require.NoError(t, err)
	require.Len(t, listed, 3)
	for i, task := range listed {
		assert.Equal(t, []any{newestFirst[i], "team/launch", api.StatusInProgress}, []any{task.TaskID, task.Skill, task.Status})
		assert.Contains(t, r.get("/tasks", http.StatusOK).html, `href="/tasks/`+task.TaskID)
	}
	first := hubtest.Decode[api.Page[api.Task]](agent.Get("/v1/tasks?limit=2"))
	assert.Equal(t, listed[2:], hubtest.Decode[api.Page[api.Task]](agent.Get("/v1/tasks?cursor="+*first.NextCursor)).Items)
	agent.Get("/v1/tasks?cursor=dGFza3M6eA").Refused(api.CodeMalformed, "/cursor")
	assert.Empty(t, hubtest.Items[api.Task](h.Caller, "/v1/tasks"))
}

func TestPublishSpeaksInThePagesTerms(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	r := newReader(t, h.Caller)
	publish := func(draft hubtest.Draft, status int, options ...string) shownPage {
		form := url.Values{"source": {string(draft.JSON())}, "action": {"publish"}, "endpoint": {h.Endpoint.URL}}
		for _, option := range options {
			name, value, _ := strings.Cut(option, "=")
			form.Set(name, value)
		}
		shown := r.post("/publish", form, status)
		assert.NotRegexp(t, `\?\w+=|--[a-z]|PUT |DELETE `, shown.text)
		return shown
	}
	assert.Contains(t, publish(hubtest.Manifest("team/echo"), api.CodeEndpointRequired.Status(), "endpoint=").text, "fill in Endpoint")
	publish(hubtest.Manifest("team/echo").With("input_schema", hubtest.Object()), api.CodeSmokeWouldAct.Status())
	assert.Contains(t, publish(nil, http.StatusUnprocessableEntity, "as=SKILL.md", "source="+hubtest.SkillMD("guide", "A guide.", "Read."), "endpoint=").text,
		"fill in Namespace")
	assert.Contains(t, publish(hubtest.Manifest("team/echo"), http.StatusOK).html, `name="endpoint" value=""`)
	assert.Contains(t, publish(hubtest.Manifest("team/echo@2.0.0"), http.StatusOK).text, "ticked when they are ready")
	assert.Contains(t, publish(hubtest.Manifest("team/echo@2.0.0"), http.StatusOK, "promote=on").text, "is now the current version")
}

func TestFaultsComeInTheOrderOfTheirLines(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	source := `{"skill": {"description": "a\/b \ud83d\ude00 ` + "\u2028" + `", "input_schema": {"type": "object"},
		"tags": ["good",
			""],
		"version": "one",
		"name": "no good",
		"namespace": "no good"}}`
	shown := newReader(t, h.Caller).post("/publish", url.Values{"source": {source}}, api.CodeInvalidManifest.Status())
	var lines []string
	for _, match := range regexp.MustCompile(`data-line="(\d+)"`).FindAllStringSubmatch(shown.html, -1) {
		lines = append(lines, match[1])
	}
	assert.IsNonDecreasing(t, lines)
	assert.Subset(t, lines, []string{"3", "4", "5", "6"}, shown.text)
}

func TestABinaryFileCanBeDownloaded(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Put("/v1/namespaces/covert", map[string]any{"visibility": "private"})
	h.PublishFiles("covert", map[string]string{"SKILL.md": hubtest.SkillMD("guide", "A guide.", "Read."), "a/logo.bin": "\x00\xff"}, "version=1.0.0")
	const path = "/skills/covert/guide/versions/1.0.0/files/a/logo.bin"
	r := newReader(t, h.Caller)
	assert.Contains(t, r.get(path, http.StatusOK).html, `href="`+path+`?download"`)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, h.URL+path+"?download", nil)
	require.NoError(t, err)
	reply, err := r.client.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	assert.Equal(t, []string{"\x00\xff", "attachment; filename=logo.bin"}, []string{string(content), reply.Header.Get("Content-Disposition")})
	newReader(t, h.Anonymous()).get(path+"?download", http.StatusNotFound)
}

func TestASampleStaysSmallWhateverItsSchemaAsks(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	nested := map[string]any{"type": "string"}
	for range 11 {
		nested = map[string]any{"type": "array", "minItems": 10, "items": nested}
	}
	h.Publish(hubtest.Manifest("team/deep").With("input_schema", map[string]any{
		"required": []string{"grid"}, "properties": map[string]any{"grid": nested},
	}))
	assert.Less(t, len(newReader(t, h.Caller).get("/skills/team/deep", http.StatusOK).html), 1<<20)
}

func TestTryOffersEveryShapeOfAChoice(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	shape := func(kind string) any {
		return map[string]any{"required": []string{"kind"}, "properties": map[string]any{"kind": map[string]any{"enum": []string{kind}}}}
	}
	h.Publish(hubtest.Manifest("team/pay").With("input_schema", map[string]any{"oneOf": []any{shape("card"), shape("bank")}}))
	assert.Contains(t, newReader(t, h.Caller).get("/skills/team/pay/try", http.StatusOK).html, `name="params"`)
}
