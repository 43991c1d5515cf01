package approval_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var approve = api.Action{Type: api.ActionApprove}

func TestTwoApproversAndARestartMakeOneCall(t *testing.T) {
	h := calltest.Start(t)
	pinned := calltest.Serve(t, h, calltest.Acting("acme/pay@1.0.0"))
	calltest.PutHook(h.Caller, "stamp", calltest.Before("", calltest.Compute("params.stamp", "9007199254740993")))
	calltest.PutHook(h.Caller, "ask", calltest.Before(`params.text == "hello"`, approve))
	calltest.PutHook(h.Caller, "one", api.Hook{Event: api.EventBeforeCall, Priority: 1, Action: calltest.Quota(1)})
	agent, first, second := h.With(api.ScopeInvoke), h.With(api.ScopeApprove, "*"), h.With(api.ScopeApprove, "acme")
	task := calltest.TaskOf(t, calltest.Post(agent, "acme/pay", calltest.Numbered("r1")))
	h.Stop()

	a, b := h.Join(), h.Join()
	newer := calltest.Serve(t, a, calltest.Acting("acme/pay@1.1.0"))
	calltest.PutHook(a.Caller, "stamp", calltest.Before("", calltest.Compute("params.stamp", "2")))
	assert.Equal(t, task, calltest.TaskOf(t, calltest.Post(b.As(agent.Token), "acme/pay", calltest.Numbered("r1"))))
	waiting := hubtest.Items[api.Approval](a.As(second.Token), "/v1/approvals?state=pending")
	require.Len(t, waiting, 1)
	assert.Contains(t, string(waiting[0].Params), `"stamp":9007199254740993`)
	assert.Empty(t, calltest.Invoked(pinned))

	one := calltest.Background(func() *hubtest.Reply { return calltest.Decide(a.As(first.Token), task, api.DecisionApprove) })
	two := calltest.Decide(b.As(second.Token), task, api.DecisionApprove)
	assert.ElementsMatch(t, []int{http.StatusOK, http.StatusConflict}, []int{(<-one).Status, two.Status})
	ended := calltest.Outcome(t, b.As(agent.Token), task)
	assert.Equal(t, []any{api.StatusOK, "1.0.0", "r1"}, []any{ended.Status, ended.ServedBy.Version, ended.RequestID})
	require.Len(t, calltest.Invoked(pinned), 1)
	assert.Equal(t, string(waiting[0].Params), string(calltest.Invoked(pinned)[0].Params))
	assert.Empty(t, calltest.Invoked(newer))
	calltest.Decide(a.As(first.Token), task, api.DecisionReject).Refused(api.CodeConflict)
}

func TestWhoMayDecide(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Dangerous(calltest.Idempotent("acme/wipe")))
	calltest.PutHook(h.Caller, "one", calltest.Before("", calltest.Quota(1)))
	task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/wipe", calltest.Numbered("r1")))
	assert.Equal(t, task, calltest.TaskOf(t, calltest.Post(h.Caller, "acme/wipe", calltest.Numbered("r1"))), "a repeat spends no quota")

	calltest.Decide(h.Caller, task, api.DecisionApprove).Refused(api.CodeForbidden)
	calltest.Decide(h.With(api.ScopeInvoke), task, api.DecisionApprove).Refused(api.CodeForbidden)
	stranger, approver := h.With(api.ScopeApprove, "other"), h.With(api.ScopeApprove, "acme")
	calltest.Decide(stranger, task, api.DecisionApprove).Refused(api.CodeNotFound)
	assert.Empty(t, hubtest.Items[api.Approval](stranger, "/v1/approvals"))
	approver.Get("/v1/approvals/%00").Refused(api.CodeMalformed)
	calltest.Decide(approver, task, "yes").Refused(api.CodeInvalidRequest, "/decision")

	calltest.Decide(approver, task, api.DecisionReject).Want(http.StatusOK)
	rejected := calltest.Outcome(t, h.Caller, task)
	assert.EqualValues(t, api.CodeDenied, rejected.Code)
	assert.Contains(t, rejected.Message, "as agreed")
	assert.Empty(t, calltest.Invoked(endpoint))
}

func TestOnlyAHubAdminReplacesTheDefault(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/wipe")))
	off := calltest.Before("false", approve)
	h.With(api.ScopeAdmin, "acme").Put("/v1/hooks/dangerous", off).Refused(api.CodeForbidden)
	calltest.PutHook(h.Caller, "dangerous", off)
	calltest.Served(t, calltest.Post(h.Caller, "acme/wipe", calltest.Hello))
	h.Delete("/v1/hooks/dangerous").Want(http.StatusNoContent)
	calltest.TaskOf(t, calltest.Post(h.Caller, "acme/wipe", calltest.Hello))
}

func TestParkedCallExpires(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay"))
	calltest.PutHook(h.Caller, "ask", calltest.Before("", api.Action{Type: api.ActionApprove, ExpiresIn: api.Duration(time.Second)}))
	late, forgotten := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello)), calltest.TaskOf(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello))
	h.Clock.Advance(time.Second)
	assert.Contains(t, calltest.Decide(h.With(api.ScopeApprove, "*"), late, api.DecisionApprove).Refused(api.CodeConflict).Detail, "expired")
	for _, task := range []string{late, forgotten} {
		assert.EqualValues(t, api.CodeApprovalExpired, calltest.Outcome(t, h.Caller, task).Code)
	}
	assert.Empty(t, calltest.Invoked(endpoint))
}

func TestApprovedCallIsCheckedAgain(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/pay")))
	agent, approver := h.With(api.ScopeInvoke), h.With(api.ScopeApprove, "*")
	revoked, denied := calltest.TaskOf(t, calltest.Post(agent, "acme/pay", calltest.Hello)), calltest.TaskOf(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello))
	require.Less(t, h.Delete("/v1/tokens/"+agent.TokenID).Status, 300)
	calltest.PutHook(h.Caller, "freeze", calltest.Before("", api.Action{Type: api.ActionDeny}))
	for task, code := range map[string]api.Code{revoked: api.CodeUnauthorized, denied: api.CodeDenied} {
		calltest.Decide(approver, task, api.DecisionApprove).Want(http.StatusOK)
		assert.EqualValues(t, code, calltest.Outcome(t, h.Caller, task).Code)
	}
	assert.Empty(t, calltest.Invoked(endpoint))
}

func TestApprovedFallbackGoesOnAsItsTask(t *testing.T) {
	h := calltest.Start(t)
	long := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/long"))).Play(calltest.Working("/jobs/1", 0.5))
	calltest.Serve(t, h, calltest.FallingTo(calltest.Idempotent("acme/front"), "acme/long")).Play(calltest.Crash)
	calltest.PutHook(h.Caller, "hide", calltest.After(`skill.name == "front"`, api.Action{Type: api.ActionRedact, Fields: []string{"text"}}))
	task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/front", calltest.Hello))
	next := calltest.Watch(t, h.Caller, "/v1/tasks/"+task)
	assert.Contains(t, next().Message, "waiting for approval")
	calltest.Decide(h.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
	// The decision may have an event of its own, before the skill's first reply.
	event := next()
	if event.Message == "the call is approved" {
		event = next()
	}
	assert.Equal(t, new(0.5), event.Progress)
	long.Play(calltest.Done)
	last := next()
	assert.Equal(t, []any{task, 2, `{"text":"[redacted]"}`}, []any{last.TaskID, last.ServedBy.Tier, string(last.Result)})
	assert.Len(t, calltest.Invoked(long), 1)
}

func TestApprovedCallIsNeverMadeTwice(t *testing.T) {
	for name, outage := range map[string]time.Duration{"its replica dies": 0, "the hub is down until its claim is forgotten": hubtest.Day} {
		t.Run(name, func(t *testing.T) {
			var link *pgtest.Proxy
			h := calltest.Start(t, func(c *hub.Config) {
				link = pgtest.NewProxy(t, c.DatabaseURL)
				c.DatabaseURL = link.URL()
			})
			endpoint := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/pay")))
			calltest.Stall(t, endpoint)
			task := calltest.TaskOf(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello))
			calltest.Decide(h.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
			calltest.AwaitCalls(t, endpoint, 1)
			link.Cut()
			h.Clock.Advance(outage)
			assert.EqualValues(t, api.CodeOutcomeUnknown, calltest.Outcome(t, h.Join().Caller, task).Code)
			assert.Len(t, calltest.Invoked(endpoint), 1)
		})
	}
}

func TestStoppingReplicaFinishesAnApprovedCall(t *testing.T) {
	var database string
	h := calltest.Start(t, func(c *hub.Config) { database = c.DatabaseURL })
	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close(context.Background()) })
	endpoint := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/pay")))
	release, task := calltest.Stall(t, endpoint), calltest.TaskOf(t, calltest.Post(h.Caller, "acme/pay", calltest.Hello))
	calltest.Decide(h.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
	calltest.AwaitCalls(t, endpoint, 1)
	go h.Stop()

	leases := map[int64]bool{}
	hubtest.Eventually(t, "its claim is renewed, so that no replica takes it for dead", func() bool {
		var ends time.Time
		require.NoError(t, db.QueryRow(t.Context(), "SELECT lease_ends FROM claims WHERE target = $1", task).Scan(&ends))
		leases[ends.UnixNano()] = true
		return len(leases) > 2
	})
	release()
	assert.Equal(t, api.StatusOK, calltest.Outcome(t, h.Join().Caller, task).Status)
}

func TestCallersSeeOnlyTheGatewayOfASkillThatMayPark(t *testing.T) {
	h := calltest.Start(t)
	open, gated := calltest.Serve(t, h, calltest.Acting("acme/open")), calltest.Serve(t, h, calltest.Reviewer(calltest.Acting("acme/pay")))
	old := calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/wipe@1.0.0")))
	calltest.Serve(t, h, calltest.Acting("acme/wipe@1.1.0"))
	h.Publish(calltest.Acting("acme/whole").Needs("acme/pay@^1", "acme/wipe@1.0.0"))
	calltest.PutHook(h.Caller, "ask", calltest.Before(`skill.name == "pay" && params.amount > 100`, approve))
	stranger := h.With(api.ScopePublish, "other")
	assert.Equal(t, open.URL+"/v1/skills/acme/open/invoke", stranger.Skill("acme/open").Endpoint)
	assert.Equal(t, h.URL+"/v1/skills/acme/pay/invoke", stranger.Skill("acme/pay").Endpoint)

	seen := map[string][]byte{
		"get_skill": calltest.UseTool(h, "get_skill", `{"skill": "acme/pay"}`), "an old version": calltest.UseTool(h, "get_skill", `{"skill": "acme/wipe", "version": "1.0.0"}`),
		"a twin's warnings": stranger.Submit(calltest.Acting("other/pay").Needs("acme/pay@^1")).Want(http.StatusCreated).Body,
	}
	for path := range strings.FieldsSeq(`?namespace=acme /acme/pay /acme/pay/versions /acme/pay/versions/1.0.0 /acme/whole/resolve
		/acme/wipe/versions /acme/wipe/versions/1.0.0 /discover?q=pay /discover?q=pay&include=manifest /discover?q=pay&format=openai`) {
		seen[path] = stranger.Get("/v1/skills" + path).Want(http.StatusOK).Body
	}
	for where, body := range seen {
		assert.NotContains(t, string(body), `"isError":true`, where)
		assert.NotRegexp(t, "("+gated.URL+"|"+old.URL+`)\b`, string(body), where)
	}
	stranger.Get("/v1/skills/acme/pay/versions/1.0.0/manifest").Refused(api.CodeForbidden)
	h.With(api.ScopePublish, "acme").Get("/v1/skills/acme/pay/versions/1.0.0/manifest").Want(http.StatusOK)

	h.Delete("/v1/hooks/ask").Want(http.StatusNoContent)
	assert.Equal(t, gated.URL+"/v1/skills/acme/pay/invoke", stranger.Skill("acme/pay").Endpoint)
}
