package learning_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/search/embedding"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	rate    = "acme/get_rate"
	holiday = "holiday money worth abroad"
)

func logSearches(config *hub.Config) { config.Learning.LogSearches = true }

type world struct {
	*hubtest.Hub
	t        *testing.T
	database string
}

func start(t *testing.T, options ...hubtest.Option) *world {
	t.Helper()
	w := &world{t: t}
	w.Hub = calltest.Start(t, append(options, func(config *hub.Config) { w.database = config.DatabaseURL })...)
	w.Publish(calltest.Idempotent(rate))
	return w
}

func settle(t *testing.T, h *hubtest.Hub) {
	t.Helper()
	hubtest.Eventually(t, "no learning is pending", func() bool { return strings.Contains(h.Scrape(), "\nskillshub_learning_pending 0\n") })
}

// column returns what the database holds once nothing is pending.
func (w *world) column(sql string) []string {
	w.t.Helper()
	settle(w.t, w.Hub)
	conn, err := pgx.Connect(w.t.Context(), w.database)
	require.NoError(w.t, err)
	defer func() { assert.NoError(w.t, conn.Close(w.t.Context())) }()
	rows, _ := conn.Query(w.t.Context(), sql) // CollectRows gives the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w.t, err)
	return values
}

func (w *world) learned() []string { return w.column("SELECT request FROM uses ORDER BY request") }

func foundBy(request string) api.GatewayRequest {
	call := calltest.Numbered("")
	call.FoundBy = request
	return call
}

func report(c *hubtest.Caller, requests ...string) {
	var calls []api.ReportedCall
	for _, request := range requests {
		calls = append(calls, api.ReportedCall{Skill: rate, Status: api.StatusOK, FoundBy: request})
	}
	c.Post("/v1/usage", api.UsageReport{Calls: calls}).Want(http.StatusAccepted)
}

func unmet(h *hubtest.Hub) []api.UnmetSearch {
	return hubtest.Items[api.UnmetSearch](h.Caller, "/v1/admin/searches")
}

func awaitFound(t *testing.T, h *hubtest.Hub, query, id string) {
	t.Helper()
	hubtest.Eventually(t, query+" finds "+id, func() bool { return slices.Contains(h.Anonymous().Find(query), id) })
}

func TestAMissAndACallOnTwoReplicasTeachBoth(t *testing.T) {
	w := start(t, logSearches)
	second := w.Join(logSearches)
	require.Empty(t, w.Find(holiday))
	require.Len(t, unmet(w.Hub), 1)

	w.Clock.Advance(time.Minute)
	calltest.Served(t, calltest.Post(second.Caller, rate, calltest.Hello))
	settle(t, second)
	assert.Equal(t, []string{rate}, second.Anonymous().Find(holiday), "nothing pending means in force")
	assert.Empty(t, unmet(second))
	assert.Equal(t, []string{""}, w.column("SELECT request FROM searches"), "the text has moved to the use")
	awaitFound(t, w.Hub, holiday, rate)
	awaitFound(t, w.Join(), holiday, rate)
	assert.Empty(t, hubtest.Decode[api.Discovery](w.Get("/v1/skills/discover?learned=false&q="+url.QueryEscape(holiday))).Results)
}

func TestAnInstallIsPairedButNotAnotherCallersSearchOrAnUpdateCheck(t *testing.T) {
	w := start(t, logSearches)
	w.PublishFiles("acme", map[string]string{"SKILL.md": hubtest.SkillMD("notes", "Takes notes.", "Write.")}, "version=1.0.0")
	installer, checker := w.With(api.ScopeRead), w.With(api.ScopeRead)
	installer.Find("jot down minutes")
	checker.Find("teleport kittens")
	w.Anonymous().Find("summon dragons")
	settle(t, w.Hub)
	checker.Get("/v1/skills/acme/notes/resolve").Want(http.StatusOK)
	for _, c := range []*hubtest.Caller{installer, w.Anonymous()} {
		c.Get("/v1/skills/acme/notes/versions/1.0.0/archive").Want(http.StatusOK)
	}
	assert.Equal(t, []string{"jot down minutes"}, w.learned())
}

func TestOnlyASuccessOfTheChosenSkillTeaches(t *testing.T) {
	w := start(t)
	w.Find("not logged")
	failing := calltest.Serve(t, w.Hub, calltest.FallingTo(calltest.Idempotent("acme/failing"), rate))
	failing.Play(calltest.FailWith(http.StatusOK, "NO_RATE"))
	calltest.Post(w.Caller, "acme/failing", foundBy("refused")).Want(http.StatusUnprocessableEntity)
	failing.Play(calltest.Crash)
	calltest.Served(t, calltest.Post(w.Caller, "acme/failing", foundBy("fell back")))

	acting := calltest.Serve(t, w.Hub, calltest.Acting("acme/pay"))
	for _, request := range []string{"invoked", "replayed"} {
		call := foundBy(request)
		call.RequestID = "r1"
		assert.Equal(t, request == "replayed", calltest.Served(t, calltest.Post(w.Caller, "acme/pay", call)).Replayed)
	}
	assert.NotContains(t, string(acting.LastCall().Body), "invoked")

	w.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{
		{Skill: rate, Status: api.StatusOK, RequestID: "u1", FoundBy: "reported"},
		{Skill: rate, Status: api.StatusOK, RequestID: "u1", FoundBy: "duplicate"},
		{Skill: rate, Status: api.StatusError, FoundBy: "failed"},
		{Skill: rate, Status: api.StatusOK, FoundBy: " \n"},
	}}).Want(http.StatusAccepted)
	calltest.UseTool(w.Hub, "invoke_skill", `{"skill": "acme/get_rate", "params": {"text": "hi"}, "found_by": "over mcp"}`)
	agent := w.As(hubtest.AdminToken)
	agent.Header.Set("Content-Type", "application/json")
	agent.Header.Set("Accept", "application/json, text/event-stream")
	agent.Post("/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": {"name": "acme__get_rate", "arguments": {"text": "hi"}, "_meta": {"skillshub/found_by": "typed"}}}`).Want(http.StatusOK)

	assert.Equal(t, []string{"invoked", "over mcp", "reported", "typed"}, w.learned())
	assert.Empty(t, w.column("SELECT request FROM searches"))
}

func TestATaskTeachesWhenItEndsWell(t *testing.T) {
	w := start(t)
	slow := calltest.Serve(t, w.Hub, calltest.Acting("acme/slow"))
	slow.Play(calltest.Working(slow.URL+"/progress", 0.5))
	long := calltest.TaskOf(t, calltest.Post(w.Caller, "acme/slow", foundBy("long")))
	w.Publish(calltest.Dangerous(calltest.Acting("acme/risky")))
	approved := calltest.TaskOf(t, calltest.Post(w.Caller, "acme/risky", foundBy("approved")))
	rejected := calltest.TaskOf(t, calltest.Post(w.Caller, "acme/risky", foundBy("rejected")))
	assert.Empty(t, w.learned())

	approver := w.With(api.ScopeApprove, "*")
	calltest.Decide(approver, rejected, "reject").Want(http.StatusOK)
	calltest.Outcome(t, w.Caller, rejected)
	calltest.Decide(approver, approved, "approve").Want(http.StatusOK)
	slow.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`))
	require.Equal(t, api.StatusOK, calltest.Outcome(t, w.Caller, long).Status)
	hubtest.Eventually(t, "both are learned", func() bool { return len(w.learned()) >= 2 })
	assert.Equal(t, []string{"approved", "long"}, w.learned())
}

func TestAnErasureReachesWhatATaskWasFoundBy(t *testing.T) {
	w := start(t)
	w.Publish(calltest.Dangerous(calltest.Acting("acme/kept")))
	w.Publish(calltest.Dangerous(calltest.Acting("acme/for_gotten")))
	calltest.TaskOf(t, calltest.Post(w.Caller, "acme/kept", foundBy("kept")))
	calltest.TaskOf(t, calltest.Post(w.Caller, "acme/for-gotten", foundBy("of the skill")))
	leaver := calltest.TaskOf(t, calltest.Post(w.With(api.ScopeInvoke, "*"), "acme/kept", foundBy("of the caller")))

	w.Delete("/v1/skills/acme/for-gotten/learned").Want(http.StatusNoContent)
	w.Delete("/v1/admin/searches?caller=" + w.column("SELECT caller FROM tasks WHERE id = '" + leaver + "'")[0]).Want(http.StatusNoContent)
	assert.Equal(t, []string{"kept"}, w.column("SELECT found_by FROM task_calls WHERE found_by <> ''"))
	assert.NotContains(t, strings.Join(w.column("SELECT encode(event, 'escape') FROM task_calls"), ""), "of the")
}

func TestFoundByPastTheQueryLimitIsRefused(t *testing.T) {
	w := start(t)
	longest := strings.Repeat("天", api.MaxQuery)
	reply := calltest.Expect(t, calltest.Post(w.Caller, rate, foundBy(longest+"!")), http.StatusBadRequest, api.CodeInvalidRequest)
	assert.Contains(t, reply.Message, "found_by has 4097 characters")
	assert.Empty(t, calltest.Invoked(w.Endpoint))
	w.Post("/v1/usage", api.UsageReport{Calls: []api.ReportedCall{{Skill: rate, Status: api.StatusOK, FoundBy: longest + "!"}}}).
		Refused(api.CodeInvalidRequest, "/calls/0/found_by")
	calltest.Served(t, calltest.Post(w.Caller, rate, foundBy(longest)))
	assert.Equal(t, []string{longest}, w.learned())
}

func TestAFailureToLearnFailsNoCall(t *testing.T) {
	w := start(t)
	w.Exec("ALTER TABLE uses ADD CHECK (request <> 'refused')")
	calltest.Served(t, calltest.Post(w.Caller, rate, foundBy("refused")))
	hubtest.Eventually(t, "it is dropped", func() bool { return strings.Contains(w.Scrape(), "\nskillshub_learning_dropped_total 1\n") })
	report(w.Caller, "kept")
	assert.Equal(t, []string{"kept"}, w.learned())
}

func TestTextIsRedactedBeforeItIsStored(t *testing.T) {
	w := start(t, logSearches)
	calltest.PutHook(w.Caller, "cards", calltest.After("", api.Action{Type: api.ActionRedact, Patterns: []string{`\d{16}`}}))
	own := calltest.Before("skill.name == 'other'", api.Action{Type: api.ActionRedact, Patterns: []string{`Ada`}})
	own.Namespaces = []string{"acme"}
	calltest.PutHook(w.Caller, "names", own)
	w.Publish(calltest.Dangerous(calltest.Acting("acme/risky")))

	w.Find("bill Ada 4111111111111111")
	assert.Equal(t, "bill Ada [redacted]", unmet(w.Hub)[0].Query)
	report(w.Caller, "")
	settle(t, w.Hub)
	report(w.Caller, "refund 4111111111111111")
	calltest.TaskOf(t, calltest.Post(w.Caller, "acme/risky", foundBy("charge 4111111111111111")))
	assert.Equal(t, []string{"bill [redacted] [redacted]", "refund [redacted]"}, w.learned())
	assert.Contains(t, w.column("SELECT found_by FROM task_calls")[0], "charge [redacted]")
}

func TestAFloodTakesOnlyAnEqualShare(t *testing.T) {
	w := start(t)
	flood := func(name string, count int) {
		requests := make([]string, count)
		for i := range requests {
			requests[i] = fmt.Sprint(name, " ", i)
		}
		w.Clock.Advance(time.Second)
		report(w.With(api.ScopeInvoke), requests...)
	}
	report(w.Caller, "Modest request", "modest   REQUEST")
	flood("flood", 1000)
	learned := w.learned()
	assert.Len(t, learned, 33)
	assert.Subset(t, learned, []string{"Modest request", "flood 968", "flood 999"})

	for i := range 9 {
		flood(fmt.Sprint("caller", i), 40)
	}
	assert.Len(t, w.learned(), 256)
	assert.ElementsMatch(t, []string{"1", "25", "26"}, w.column("SELECT DISTINCT count(*)::text FROM uses GROUP BY caller"))
}

func TestUsesFadeAndExpireUnlessRefreshed(t *testing.T) {
	w := start(t, logSearches)
	score := func() float64 {
		found := hubtest.Decode[api.Discovery](w.Anonymous().Get("/v1/skills/discover?q=" + url.QueryEscape(holiday)))
		if len(found.Results) == 0 {
			return 0
		}
		return found.Results[0].Score
	}
	w.With(api.ScopeRead).Find("teleport kittens")
	report(w.Caller, holiday, "refreshed")
	settle(t, w.Hub)
	fresh := score()
	w.Clock.Advance(25 * 24 * time.Hour)
	hubtest.Eventually(t, "it fades", func() bool { return score() < fresh })
	assert.Positive(t, score())
	report(w.Caller, "refreshed")
	settle(t, w.Hub)

	w.Clock.Advance(66 * 24 * time.Hour)
	assert.Empty(t, unmet(w.Hub))
	hubtest.Eventually(t, "it no longer counts", func() bool { return score() == 0 })
	require.NoError(t, w.Replica.API.Learning.Prune(t.Context()))
	assert.Equal(t, []string{"refreshed"}, w.learned())
	assert.NotContains(t, w.column("SELECT request FROM searches"), "teleport kittens")
}

func TestLessonsOutlastAYankButNotAnErasure(t *testing.T) {
	w := start(t)
	second := w.Join()
	report(w.Caller, holiday)
	awaitFound(t, second, holiday, rate)
	w.Put("/v1/skills/"+rate+"/versions/1.0.0/yank", nil).Want(http.StatusOK)
	require.Empty(t, w.Find(holiday))
	w.Delete("/v1/skills/" + rate + "/versions/1.0.0/yank").Want(http.StatusOK)
	settle(t, w.Hub)
	assert.Equal(t, []string{rate}, w.Find(holiday))

	report(w.Caller, "still queued")
	w.With(api.ScopePublish, "acme").Delete("/v1/skills/" + rate + "/learned").Want(http.StatusNoContent)
	assert.Empty(t, w.learned())
	assert.Empty(t, w.Find(holiday))
	hubtest.Eventually(t, "the other replica forgets", func() bool { return len(second.Find(holiday)) == 0 })
	assert.Len(t, w.AuditActions("action=forget_learned"), 1)

	report(w.Caller, holiday)
	settle(t, w.Hub)
	w.Delete("/v1/skills/" + rate + "?purge=true").Want(http.StatusNoContent)
	assert.Empty(t, w.learned())
}

func TestUnmetSearchesAreGroupedPagedAndErased(t *testing.T) {
	w := start(t, logSearches)
	agent := w.With(api.ScopeInvoke)
	report(agent, holiday)
	caller := w.column("SELECT caller FROM uses")[0]
	agent.Find("Teleport  kittens")
	agent.Find("teleport kittens")
	w.Anonymous().Find("teleport kittens")
	w.Anonymous().Find("get_rate")
	w.Find("get_rate")
	w.Find("")

	first := hubtest.Decode[api.Page[api.UnmetSearch]](w.Get("/v1/admin/searches?limit=1"))
	now := w.Clock.Now().UTC().Truncate(time.Microsecond)
	require.Equal(t, []api.UnmetSearch{{Query: "teleport kittens", Count: 3, Callers: 2, LastAt: now}}, first.Items)
	assert.Equal(t, []api.UnmetSearch{{Query: "get_rate", Count: 1, Callers: 1, LastAt: now, TopSkill: rate}},
		hubtest.Items[api.UnmetSearch](w.Caller, "/v1/admin/searches?cursor="+*first.NextCursor))

	w.Post("/v1/tokens", map[string]any{"name": "named", "scopes": []string{"read"}}).Want(http.StatusCreated)
	w.Delete("/v1/admin/searches?caller=named").Refused(api.CodeMalformed, "/caller")
	w.Delete("/v1/admin/searches?caller=").Refused(api.CodeMalformed, "/caller")
	w.Delete("/v1/admin/searches?caller=" + caller).Want(http.StatusNoContent)
	assert.Empty(t, w.learned())
	assert.Len(t, w.column("SELECT request FROM searches"), 2)
	w.Delete("/v1/admin/searches").Want(http.StatusNoContent)
	assert.Empty(t, unmet(w.Hub))
}

func TestVectorsAreComputedForEachModelAndErasedWithTheirUse(t *testing.T) {
	server := hubtest.NewEndpoint(t).Play(func(w http.ResponseWriter, call hubtest.Call) {
		var request struct{ Input []string }
		_ = json.Unmarshal(call.Body, &request)
		var data []map[string]any
		for i := range request.Input {
			data = append(data, map[string]any{"index": i, "embedding": []float32{0, 1}})
		}
		hubtest.Answer(http.StatusOK, map[string]any{"data": data})(w, call)
	})
	using := func(model string) hubtest.Option {
		embedder, err := embedding.Open(t.Context(), embedding.Options{URL: server.URL, Model: model})
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, embedder.Close()) })
		return func(config *hub.Config) { config.Embedder, config.EmbeddingTimeout = embedder, time.Minute }
	}
	const vectors = "SELECT encode(vector, 'hex') FROM use_vectors"
	w := start(t, using("old"))
	report(w.Caller, holiday)
	assert.Equal(t, []string{"007f"}, w.column(vectors))
	settle(t, w.Join(using("new")))
	assert.Equal(t, []string{"007f", "007f"}, w.column(vectors))
	w.Delete("/v1/skills/" + rate + "/learned").Want(http.StatusNoContent)
	assert.Empty(t, w.column(vectors))
}

func TestUseDoesNotHideANearTwinFromAPublisher(t *testing.T) {
	w := start(t)
	const description = "Converts holiday money abroad"
	w.Publish(calltest.Acting("acme/first").With("description", description))
	var calls []api.ReportedCall
	for _, id := range []string{"acme/a", "acme/b", "acme/c", "acme/d", "acme/e"} {
		w.Publish(calltest.Acting(id).With("description", "Converts money for "+id))
		calls = append(calls, api.ReportedCall{Skill: id, Status: api.StatusOK, FoundBy: description})
	}
	for range 5 {
		w.With(api.ScopeInvoke).Post("/v1/usage", api.UsageReport{Calls: calls}).Want(http.StatusAccepted)
	}
	settle(t, w.Hub)
	require.Equal(t, 5, slices.Index(w.Find(description), "acme/first"))

	published := w.Publish(calltest.Acting("acme/second").With("description", description))
	assert.True(t, slices.ContainsFunc(published.Warnings, func(warning api.Fault) bool { return warning.Code == "near_twin" }))
}
