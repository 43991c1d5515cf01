package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func (o *operator) await(path, text string) operated {
	o.t.Helper()
	hubtest.Eventually(o.t, path+" says "+text, func() bool { return strings.Contains(o.get(path).text(), text) })
	return o.get(path)
}

func refuseWith(message string) hubtest.Script {
	return hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "CLOSED", Message: message})
}

func TestFailingSchedulesAndHooksNeedAttention(t *testing.T) {
	h, admin := startOperating(t)
	const schedule = "/operate/schedules/acme-rates"
	admin.get("/operate").says(http.StatusOK, "Failing schedules 0", "Failing hooks 0", "Failing sources 0")
	h.Endpoint.Play(refuseWith("the market is shut"))
	admin.post(schedule, "do", "run").confirm()
	admin.await("/operate", "Failing schedules 1").says(http.StatusOK, "acme-rates CLOSED: the market is shut")
	admin.get("/operate/schedules").says(http.StatusOK, "Last run failed CLOSED the market is shut")
	h.Endpoint.Play(hubtest.Echo)
	admin.post(schedule, "do", "run").confirm()
	admin.await("/operate", "Failing schedules 0")

	admin.post("/operate/hooks", "do", "add", "name", "large", "source", denyAll+"when: params.amount > 1000").says(http.StatusOK)
	h.InvokeAs("acme/get_rate", "ann").Want(http.StatusServiceUnavailable)
	hubtest.Eventually(t, "the failure is stored", func() bool {
		h.InvokeAs("acme/get_rate", "ann")
		return strings.Contains(admin.get("/operate").text(), "Failing hooks 1")
	})
	admin.get("/operate").says(http.StatusOK, "no such key: amount")
	operatorOf(t, h.With(api.ScopeAdmin, "rival")).get("/operate").says(http.StatusOK, "Failing hooks 0")
	h.Clock.Advance(2 * hubtest.Day)
	operatorOf(t, h.Caller).get("/operate").says(http.StatusOK, "Failing hooks 0")
}

func TestPagesOpenTheVersionThatTheyName(t *testing.T) {
	_, admin := startOperating(t)
	assert.Equal(t, "1.0.0 · in force", admin.get("/operate/plugins/acme/kit").find(`\?version=[^>]*aria-current="page">([^<]*)`))
	link := admin.get("/operate/held").find(`<h2><a href="([^"]*)"`)
	assert.Equal(t, "/skills/acme/setup/versions/1.0.0", link)
	admin.get(link).says(http.StatusOK, "1.0.0")
}

func TestTheAuditLogSaysWhoDidWhat(t *testing.T) {
	h, admin := startOperating(t)
	lead := h.With(api.ScopeAdmin, "acme")
	own := operatorOf(t, lead)
	own.post("/operate/tokens", "do", "create", "name", "ci", "scopes", "read", "namespaces", "acme").says(http.StatusOK)
	own.post("/operate/hooks", "do", "add", "name", "mine", "source", denyAll).says(http.StatusOK)
	own.post("/operate/zombies/sweeps", "do", "sweep").confirm().says(http.StatusOK)
	for _, action := range []string{"token_create", "hook_put", "sweep"} {
		entries := hubtest.Items[api.AuditEntry](lead, "/v1/audit?action="+action)
		require.Len(t, entries, 1, action)
		assert.Equal(t, lead.TokenID, entries[0].Actor)
	}
	assert.Len(t, h.AuditActions("action=sweep"), 2, "previews are left out")
	admin.get("/operate/audit?action=plugin_activate").says(http.StatusOK, "acme/kit 1.0.0")

	own.post("/operate/rollouts", "do", "share", "skill", "acme/get_rate", "version", "1.1.0", "percent", "50").says(http.StatusOK)
	own.post("/operate/rollouts", "do", "promote", "skill", "acme/get_rate", "version", "1.1.0").confirm().says(http.StatusOK)
	assert.NotContains(t, own.get("/operate/audit?action=promote").says(http.StatusOK, "to 100% acme/get_rate 1.1.0").text(), "50%")
}

func TestCallsShowOneCallersFailuresAndWhy(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/pay"))
	h.Put("/v1/hooks/no-bob", `{"event": "before_skill_call", "when": "has(context.user_id) && context.user_id == 'bob'",
		"action": {"type": "deny", "message": "Bob may not pay."}}`).Want(http.StatusOK)
	h.Put("/v1/hooks/hide", `{"event": "after_skill_call", "action": {"type": "redact", "patterns": ["sk-\\w+"]}}`).Want(http.StatusOK)
	agent := h.With(api.ScopeInvoke, "acme")
	agent.InvokeAs("acme/pay", "ann").Want(http.StatusOK)
	agent.InvokeAs("acme/pay", "bob").Want(http.StatusForbidden)
	agent.Post("/v1/skills/acme/pay/invoke", `{"params": {"text": 4111111111111111}}`).Want(http.StatusBadRequest)
	h.Endpoint.Play(refuseWith("the key sk-abc is spent" + strings.Repeat("!", 1000)))
	h.InvokeAs("acme/pay", "ann").Want(http.StatusUnprocessableEntity)

	failures := hubtest.Items[api.Call](h.Caller, "/v1/calls?failed=true")
	require.Len(t, failures, 3)
	assert.Contains(t, failures[0].Message, "the key [redacted] is")
	assert.LessOrEqual(t, len(failures[0].Message), 500)
	assert.Equal(t, "/params/text: wrong_type", failures[1].Message)
	for _, caller := range []string{agent.TokenID, "invoke"} {
		assert.Len(t, hubtest.Items[api.Call](h.Caller, "/v1/calls?caller="+caller), 3)
		assert.Equal(t, failures[1:], hubtest.Items[api.Call](h.Caller, "/v1/calls?failed=true&caller="+caller))
	}
	assert.Empty(t, hubtest.Items[api.Call](h.Caller, "/v1/calls?caller=invo"))
	assert.Empty(t, hubtest.Items[api.Call](agent, "/v1/calls?caller=admin"))
	page := operatorOf(t, h.Caller).get("/operate/calls?failed=true&caller=invoke").says(http.StatusOK, "by the hook no-bob Bob may not pay.")
	assert.NotRegexp(t, "CLOSED|HTTP 200", page.text())
}

func TestAnApproverSeesParamsAndTheOutcome(t *testing.T) {
	h, _ := startOperating(t)
	approver, path := operatorOf(t, h.With(api.ScopeApprove, "acme")), "/operate/approvals/"+h.parked["acme"]
	approver.get("/operate/approvals").says(http.StatusOK, `"order":9007199254740993`, `abc\u202edef`)
	h.Endpoint.Play(refuseWith("the till is shut"))
	assert.Equal(t, path, approver.post(path, "do", "approve").says(http.StatusOK, "Outcome").path)
	approver.await(path, "error CLOSED the till is shut")
	approver.get("/operate/approvals?state=approved").says(http.StatusOK, "error CLOSED the till is shut")

	h.Endpoint.Play(hubtest.Echo)
	large := map[string]any{"params": map[string]any{"text": strings.Repeat("a", 100<<10)}}
	id := hubtest.Decode[api.GatewayReply](h.Post("/v1/skills/acme/refund/invoke", large).Want(http.StatusAccepted)).TaskID
	approver.get("/operate/approvals").says(http.StatusOK, "too large to preview")
	approver.post("/operate/approvals/"+id, "do", "approve")
	approver.await("/operate/approvals/"+id, "Outcomeok")
}

func TestTokensAreSortedSearchedAndNeverMadeForZeroDays(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, name := range []string{"张三", "deploy bot", "Zed", "deploy"} {
		h.Post("/v1/tokens", fmt.Sprintf(`{"name": %q, "scopes": ["read"], "expires_in": 0}`, name)).Want(http.StatusCreated)
	}
	var names []string
	for query := "/v1/tokens?limit=2"; query != ""; {
		page := hubtest.Decode[api.Page[api.Token]](h.Get(query))
		for _, token := range page.Items {
			names = append(names, token.Name)
		}
		if query = ""; page.NextCursor != nil {
			query = "/v1/tokens?limit=2&cursor=" + *page.NextCursor
		}
	}
	assert.Equal(t, []string{"admin", "deploy", "deploy bot", "Zed", "张三"}, names)
	assert.Len(t, hubtest.Items[api.Token](h.Caller, "/v1/tokens?q=BOT+read"), 1)

	admin := operatorOf(t, h.Caller)
	assert.NotContains(t, admin.get("/operate/tokens?q=deploy").says(http.StatusOK, "deploy bot").text(), "Zed")
	admin.post("/operate/tokens", "do", "create", "name", "brief", "scopes", "read", "expires_in", "0d").
		says(http.StatusUnprocessableEntity, "above zero")
	h.Post("/v1/tokens", `{"name": "brief", "scopes": ["read"], "expires_in": "0d"}`).Refused(api.CodeInvalidRequest, "/expires_in")
	admin.get("/operate/tokens?q=brief").says(http.StatusOK, "No token matches")
}
