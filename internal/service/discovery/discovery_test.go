package discovery_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

const rate = "acme/get_rate"

func TestMain(m *testing.M) { pgtest.Main(m) }

func discover(c *hubtest.Caller, params string) api.Discovery {
	return hubtest.Decode[api.Discovery](c.Get("/v1/skills/discover?" + params).Want(http.StatusOK))
}

func TestFiltersApplyBeforeTheLimit(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	report := func(ref string) hubtest.Draft {
		return hubtest.Manifest(ref).With("description", "Writes a report.").With("permissions", []string{"network:web"})
	}
	h.Publish(report("a/report"))
	h.Publish(report("b.c/nested"))
	h.Publish(report("a/tagged").With("tags", []string{"Office", "daily"}))
	h.Publish(report("a/sorted").With("category", "writing"))
	h.Publish(report("a/capable").With("capabilities", []string{"summary"}))
	h.Publish(report("a/composite").Needs("a/report@^1"))
	h.Publish(report("a/local").With("permissions", []string{"files.read"}))
	h.Publish(report("a/old"))
	h.Put("/v1/skills/a/old/state", api.StateChange{State: api.StateDeprecated, Successor: "a/report"}).Want(http.StatusOK)

	for filter, want := range map[string]string{
		"namespace=b.*": "nested", "tag=office,daily": "tagged", "category=writing": "sorted", "capability=summary": "capable",
		"level=2": "composite", "permissions=files.*": "local", "state=deprecated": "old", "signed=false": "report",
		"permissions=": "", "kind=script": "", "signed=true": "", "tag=office&tag=weekly": "",
	} {
		got := ""
		for _, hit := range discover(h.Caller, "q=report&limit=1&"+filter).Results {
			got = hit.Name
		}
		assert.Equal(t, want, got, filter)
	}
	assert.Equal(t, "a/report", discover(h.Caller, "state=deprecated").Results[0].Successor)
}

func TestHealthFiltersSpareSkillsWithNoRecord(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("a/used"))
	h.Publish(hubtest.Manifest("a/new"))
	h.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{{Skill: "a/used", Status: api.StatusTimeout, DurationMS: new(900.0)}}}).Want(http.StatusAccepted)

	assert.Len(t, discover(h.Caller, "max_p95_ms=1000").Results, 2)
	for _, filter := range []string{"max_p95_ms=500", "min_success_rate=0.5", "min_score=0.99"} {
		found := discover(h.Caller, filter).Results
		require.Len(t, found, 1, filter)
		assert.Equal(t, "new", found[0].Name, filter)
	}
}

func TestHitsCarryWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("weather/get_forecast").With("usage", "Ask for *one* city.").With("input_schema", map[string]any{
		"required": []string{"unit"}, "properties": map[string]any{"unit": map[string]any{"enum": []string{"celsius", "fahrenheit"}}},
	}))

	plain := discover(h.Caller, "q=forecast+in+celsius")
	assert.Nil(t, plain.Tools)
	full := discover(h.Caller, "q=forecast+in+celsius&include=manifest,usage,params&explain=true&format=anthropic")
	hit := full.Results[0]
	assert.Contains(t, string(hit.Manifest), `"get_forecast"`)
	assert.Equal(t, new("Ask for *one* city."), hit.Usage)
	assert.JSONEq(t, `"celsius"`, string(hit.SuggestedParams["unit"]))
	assert.InDelta(t, hit.Score, hit.Explanation.Relevance, 0.001)
	assert.Len(t, hit.Explanation.Matched, 2)
	assert.Equal(t, "weather__get_forecast", hit.ToolName)
	assert.Equal(t, hit.ToolName, full.Tools[0]["name"])

	hit.Manifest, hit.Usage, hit.SuggestedParams, hit.Explanation, hit.ToolName = nil, nil, nil, nil, ""
	assert.Equal(t, plain.Results[0], hit, "the ready-encoded hit is the same hit")
	assert.JSONEq(t, `{"mode":"lexical","results":[],"tools":[]}`, string(h.Get("/v1/skills/discover?q=zebra&format=mcp&mode=hybrid").Body))
}

func TestEveryBadOptionIsNamed(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Get("/v1/skills/discover?limit=101&format=cobol&include=all&mode=magic&min_score=2&q="+strings.Repeat("a", 4097)).
		Refused(api.CodeMalformed, "/limit", "/format", "/include", "/mode", "/min_score", "/q")
}

func TestNewSkillIsFirstByNameAmongAThousandAlike(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	const workers, each = 8, 125
	var publishers sync.WaitGroup
	for worker := range workers {
		publishers.Go(func() {
			for i := range each {
				draft := hubtest.Manifest(fmt.Sprintf("%s_%d", rate, worker*each+i))
				reply := h.Submit(draft.With("description", "Get rate, get a rate.").With("timeout_ms", 30_000))
				assert.Equal(t, http.StatusCreated, reply.Status)
			}
		})
	}
	publishers.Wait()
	h.Publish(hubtest.Manifest(rate).With("description", "Something else."))
	assert.Equal(t, rate, h.Find("get_rate")[0])
}

func TestOddQueriesAreAnswered(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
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

func TestHiddenSkillsChangeNoReply(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	setVisibility := func(namespace string, visibility api.Visibility) {
		h.Put("/v1/namespaces/"+namespace, map[string]any{"visibility": visibility}).Want(http.StatusOK)
	}
	h.Publish(hubtest.Manifest("acme/report").With("description", "Writes a sales report."))
	h.Publish(hubtest.Manifest("team/report").With("description", "Writes a report on yachts."))
	setVisibility("team", api.Private)
	callers := []*hubtest.Caller{h.Anonymous(), h.With(api.ScopeRead, "team")}
	replies := func() (all []api.Discovery) {
		for _, caller := range callers {
			for _, query := range []string{"sales+zeppelin", "sales+zepelin", "sales+zepp", "write+yachts", "secret+sales"} {
				all = append(all, discover(caller, "explain=true&q="+query))
			}
		}
		return all
	}
	before := replies()

	h.Publish(hubtest.Manifest("secret/plan").With("description", "Writes off the zeppelin."))
	assert.NotEqual(t, before, replies(), "while it is public")
	setVisibility("secret", api.Private)
	h.Publish(hubtest.Manifest("secret/sales").With("description", "Sells yachts."))
	assert.Equal(t, before, replies())
	assert.Equal(t, []string{"secret/plan"}, h.Find("zepelin"))
	assert.Equal(t, []string{"team/report"}, callers[1].Find("yachts"))
}

func TestLongestQueryHasAShortExplanation(t *testing.T) {
	t.Parallel()
	var chinese []rune
	for i := range rune(4096) {
		chinese = append(chinese, '一'+i)
	}
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/wide").With("usage", string(chinese[:2000])))
	for _, query := range []string{string(chinese), "wide " + strings.Repeat("é", 4000)} {
		reply := h.Anonymous().Get("/v1/skills/discover?explain=true&q=" + url.QueryEscape(query)).Want(http.StatusOK)
		assert.Len(t, hubtest.Decode[api.Discovery](reply).Results, 1)
		assert.Less(t, len(reply.Body), 4000)
	}
}
