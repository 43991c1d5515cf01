package gateway_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

var approve = api.Action{Type: api.ActionApprove}

func dangerous(draft hubtest.Draft) hubtest.Draft { return draft.With("category", "dangerous") }

func decide(c *hubtest.Caller, task, decision string) *hubtest.Reply {
	return c.Post("/v1/approvals/"+task, api.Decision{Decision: decision, Reason: "as agreed"})
}

func outcome(t *testing.T, c *hubtest.Caller, task string) api.GatewayReply {
	t.Helper()
	return awaitEnd(t, c, "/v1/tasks/"+task)
}

func TestTwoApproversAndARestartMakeOneCall(t *testing.T) {
	h := start(t)
	pinned := serve(t, h, acting("acme/pay@1.0.0"))
	putHook(h.Caller, "stamp", before("", compute("params.stamp", "9007199254740993")))
	putHook(h.Caller, "ask", before(`params.text == "hello"`, approve))
	putHook(h.Caller, "one", api.Hook{Event: api.EventBeforeCall, Priority: 1, Action: quota(1)})
	agent, first, second := h.With(api.ScopeInvoke), h.With(api.ScopeApprove, "*"), h.With(api.ScopeApprove, "acme")
	task := taskOf(t, post(agent, "acme/pay", numbered("r1")))
	h.Stop()

	a, b := h.Join(), h.Join()
	newer := serve(t, a, acting("acme/pay@1.1.0"))
	putHook(a.Caller, "stamp", before("", compute("params.stamp", "2")))
	assert.Equal(t, task, taskOf(t, post(b.As(agent.Token), "acme/pay", numbered("r1"))))
	waiting := hubtest.Items[api.Approval](a.As(second.Token), "/v1/approvals?state=pending")
	require.Len(t, waiting, 1)
	assert.Contains(t, string(waiting[0].Params), `"stamp":9007199254740993`)
	assert.Empty(t, invoked(pinned))

	one := background(func() *hubtest.Reply { return decide(a.As(first.Token), task, api.DecisionApprove) })
	two := decide(b.As(second.Token), task, api.DecisionApprove)
	assert.ElementsMatch(t, []int{http.StatusOK, http.StatusConflict}, []int{(<-one).Status, two.Status})
	ended := outcome(t, b.As(agent.Token), task)
	assert.Equal(t, []any{api.StatusOK, "1.0.0", "r1"}, []any{ended.Status, ended.ServedBy.Version, ended.RequestID})
	require.Len(t, invoked(pinned), 1)
	assert.Equal(t, string(waiting[0].Params), string(invoked(pinned)[0].Params))
	assert.Empty(t, invoked(newer))
	decide(a.As(first.Token), task, api.DecisionReject).Refused(api.CodeConflict)
}

func TestWhoMayDecide(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, dangerous(idempotent("acme/wipe")))
	putHook(h.Caller, "one", before("", quota(1)))
	task := taskOf(t, post(h.Caller, "acme/wipe", numbered("r1")))
	assert.Equal(t, task, taskOf(t, post(h.Caller, "acme/wipe", numbered("r1"))), "a repeat spends no quota")

	decide(h.Caller, task, api.DecisionApprove).Refused(api.CodeForbidden)
	decide(h.With(api.ScopeInvoke), task, api.DecisionApprove).Refused(api.CodeForbidden)
	stranger, approver := h.With(api.ScopeApprove, "other"), h.With(api.ScopeApprove, "acme")
	decide(stranger, task, api.DecisionApprove).Refused(api.CodeNotFound)
	assert.Empty(t, hubtest.Items[api.Approval](stranger, "/v1/approvals"))
	approver.Get("/v1/approvals/%00").Refused(api.CodeMalformed)
	decide(approver, task, "yes").Refused(api.CodeInvalidRequest, "/decision")

	decide(approver, task, api.DecisionReject).Want(http.StatusOK)
	rejected := outcome(t, h.Caller, task)
	assert.EqualValues(t, api.CodeDenied, rejected.Code)
	assert.Contains(t, rejected.Message, "as agreed")
	assert.Empty(t, invoked(endpoint))
}

func TestOnlyAHubAdminReplacesTheDefault(t *testing.T) {
	h := start(t)
	serve(t, h, dangerous(acting("acme/wipe")))
	off := before("false", approve)
	h.With(api.ScopeAdmin, "acme").Put("/v1/hooks/dangerous", off).Refused(api.CodeForbidden)
	putHook(h.Caller, "dangerous", off)
	served(t, post(h.Caller, "acme/wipe", hello))
	h.Delete("/v1/hooks/dangerous").Want(http.StatusNoContent)
	taskOf(t, post(h.Caller, "acme/wipe", hello))
}

func TestParkedCallExpires(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, acting("acme/pay"))
	putHook(h.Caller, "ask", before("", api.Action{Type: api.ActionApprove, ExpiresIn: api.Duration(time.Second)}))
	late, forgotten := taskOf(t, post(h.Caller, "acme/pay", hello)), taskOf(t, post(h.Caller, "acme/pay", hello))
	h.Clock.Advance(time.Second)
	assert.Contains(t, decide(h.With(api.ScopeApprove, "*"), late, api.DecisionApprove).Refused(api.CodeConflict).Detail, "expired")
	for _, task := range []string{late, forgotten} {
		assert.EqualValues(t, api.CodeApprovalExpired, outcome(t, h.Caller, task).Code)
	}
	assert.Empty(t, invoked(endpoint))
}

func TestApprovedCallIsCheckedAgain(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, dangerous(acting("acme/pay")))
	agent, approver := h.With(api.ScopeInvoke), h.With(api.ScopeApprove, "*")
	revoked, denied := taskOf(t, post(agent, "acme/pay", hello)), taskOf(t, post(h.Caller, "acme/pay", hello))
	require.Less(t, h.Delete("/v1/tokens/"+agent.TokenID).Status, 300)
	putHook(h.Caller, "freeze", before("", deny))
	for task, code := range map[string]api.Code{revoked: api.CodeUnauthorized, denied: api.CodeDenied} {
		decide(approver, task, api.DecisionApprove).Want(http.StatusOK)
		assert.EqualValues(t, code, outcome(t, h.Caller, task).Code)
	}
	assert.Empty(t, invoked(endpoint))
}

func TestApprovedFallbackGoesOnAsItsTask(t *testing.T) {
	h := start(t)
	long := serve(t, h, dangerous(acting("acme/long"))).Play(working("/jobs/1", 0.5))
	serve(t, h, fallingTo(idempotent("acme/front"), "acme/long")).Play(crash)
	putHook(h.Caller, "hide", after(`skill.name == "front"`, api.Action{Type: api.ActionRedact, Fields: []string{"text"}}))
	task := taskOf(t, post(h.Caller, "acme/front", hello))
	next := watch(t, h.Caller, "/v1/tasks/"+task)
	assert.Contains(t, next().Message, "waiting for approval")
	decide(h.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
	assert.Equal(t, new(0.5), next().Progress)
	long.Play(done)
	last := next()
	assert.Equal(t, []any{task, 2, `{"text":"[redacted]"}`}, []any{last.TaskID, last.ServedBy.Tier, string(last.Result)})
	assert.Len(t, invoked(long), 1)
}

func TestApprovedCallIsNeverMadeTwice(t *testing.T) {
	for name, outage := range map[string]time.Duration{"its replica dies": 0, "the hub is down until its claim is forgotten": hubtest.Day} {
		t.Run(name, func(t *testing.T) {
			var link *pgtest.Proxy
			h := start(t, func(c *hub.Config) {
				link = pgtest.NewProxy(t, c.DatabaseURL)
				c.DatabaseURL = link.URL()
			})
			endpoint := serve(t, h, dangerous(acting("acme/pay")))
			stall(t, endpoint)
			task := taskOf(t, post(h.Caller, "acme/pay", hello))
			decide(h.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
			awaitCalls(t, endpoint, 1)
			link.Cut()
			h.Clock.Advance(outage)
			assert.EqualValues(t, api.CodeOutcomeUnknown, outcome(t, h.Join().Caller, task).Code)
			assert.Len(t, invoked(endpoint), 1)
		})
	}
}

func TestStoppingReplicaFinishesAnApprovedCall(t *testing.T) {
	o := startObserved(t)
	endpoint := serve(t, o.Hub, dangerous(acting("acme/pay")))
	release, task := stall(t, endpoint), taskOf(t, post(o.Caller, "acme/pay", hello))
	decide(o.With(api.ScopeApprove, "*"), task, api.DecisionApprove).Want(http.StatusOK)
	awaitCalls(t, endpoint, 1)
	go o.Stop()

	leases := map[int64]bool{}
	hubtest.Eventually(t, "its claim is renewed, so that no replica takes it for dead", func() bool {
		var ends time.Time
		require.NoError(t, o.db.QueryRow(t.Context(), "SELECT lease_ends FROM claims WHERE target = $1", task).Scan(&ends))
		leases[ends.UnixNano()] = true
		return len(leases) > 2
	})
	release()
	assert.Equal(t, api.StatusOK, outcome(t, o.Join().Caller, task).Status)
}

func TestCallersSeeOnlyTheGatewayOfASkillThatMayPark(t *testing.T) {
	h := start(t)
	open, gated := serve(t, h, acting("acme/open")), serve(t, h, reviewer(acting("acme/pay")))
	old := serve(t, h, dangerous(acting("acme/wipe@1.0.0")))
	serve(t, h, acting("acme/wipe@1.1.0"))
	h.Publish(acting("acme/whole").Needs("acme/pay@^1", "acme/wipe@1.0.0"))
	putHook(h.Caller, "ask", before(`skill.name == "pay" && params.amount > 100`, approve))
	stranger := h.With(api.ScopePublish, "other")
	assert.Equal(t, open.URL+"/v1/skills/acme/open/invoke", stranger.Skill("acme/open").Endpoint)
	assert.Equal(t, h.URL+"/v1/skills/acme/pay/invoke", stranger.Skill("acme/pay").Endpoint)

	seen := map[string][]byte{
		"get_skill": useTool(h, "get_skill", `{"skill": "acme/pay"}`), "an old version": useTool(h, "get_skill", `{"skill": "acme/wipe", "version": "1.0.0"}`),
		"a twin's warnings": stranger.Submit(acting("other/pay").Needs("acme/pay@^1")).Want(http.StatusCreated).Body,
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
