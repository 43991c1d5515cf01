package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func startOperating(t *testing.T) (busyHub, *operator) {
	t.Helper()
	t.Parallel()
	h := startBusyHub(t, "agent", "acme")
	return h, operatorOf(t, h.Caller)
}

func TestOperatorDecidesACallOnce(t *testing.T) {
	h, admin := startOperating(t)
	path := "/operate/approvals/" + h.parked["acme"]
	long := strings.Repeat("no ", 400)
	admin.post(path, "do", "reject", "reason", long).says(http.StatusUnprocessableEntity, "shorten it", long[:900])
	admin.post(path, "do", "reject", "reason", "wrong order").says(http.StatusOK, "The call to acme/refund is rejected.", "No call is pending")
	assert.NotContains(t, admin.get("/operate/approvals?state=rejected").says(http.StatusOK, "wrong order").text(), "is rejected.", "an outcome is said once")
	admin.post(path, "do", "approve").says(http.StatusConflict, "already rejected", "by admin: wrong order")
	assert.Equal(t, api.ApprovalRejected, hubtest.Decode[api.Approval](h.Get("/v1/approvals/"+h.parked["acme"])).State)
}

func TestOperatorReleasesPinsAndRestores(t *testing.T) {
	h, admin := startOperating(t)
	question := admin.post("/operate/held", "do", "release", "skill", "acme/setup", "version", "1.0.0")
	require.Len(t, hubtest.Items[api.Version](h.Caller, "/v1/holds"), 1)
	question.confirm().says(http.StatusOK, "acme/setup@1.0.0 is released.", "No version is held")

	const zombie = "acme/fax_invoice"
	admin.post("/operate/zombies", "do", "pin", "skill", zombie).says(http.StatusOK, "Unpin")
	assert.True(t, h.Skill(zombie).Pinned)
	admin.post("/operate/zombies", "do", "unpin", "skill", zombie).says(http.StatusOK, "no longer pinned")
	assert.False(t, h.Skill(zombie).Pinned)

	h.Endpoint.Play(hubtest.Answer(http.StatusNotFound, "gone"))
	admin.post("/operate/zombies", "do", "restore", "skill", zombie).says(api.CodeSmokeFailed.Status(), "Grace ends")
	h.Endpoint.Play(hubtest.Echo)
	admin.post("/operate/zombies", "do", "restore", "skill", zombie).says(http.StatusOK, "is active again")
	assert.Equal(t, api.StateActive, h.Skill(zombie).State)
}

func TestOperatorIsAskedBeforeATestThatCouldAct(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	endpoint := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`))
	h.Publish(hubtest.Manifest("acme/flush").With("input_schema", map[string]any{"type": "object"}).With("endpoint", endpoint.URL).Without("idempotent"), "smoke=execute")
	h.Clock.Advance(61 * hubtest.Day)
	h.Post("/v1/admin/sweep", api.SweepRequest{}).Want(http.StatusOK)
	calls := len(endpoint.Calls())
	question := operatorOf(t, h.Caller).post("/operate/zombies", "do", "restore", "skill", "acme/flush").says(http.StatusOK, "with a real call?")
	assert.Len(t, endpoint.Calls(), calls)
	question.confirm().says(http.StatusOK, "is active again")
}

func TestOperatorSteersARollout(t *testing.T) {
	h, admin := startOperating(t)
	steer := func(action, version, percent string) operated {
		return admin.post("/operate/rollouts", "do", action, "skill", "acme/get_rate", "version", version, "percent", percent)
	}
	steer("share", "1.1.0", "100").says(http.StatusUnprocessableEntity, "from 1 to 99")
	steer("share", "1.1.0", "40").says(http.StatusOK, "now gets 40%")
	assert.Equal(t, 40, h.Skill("acme/get_rate").Rollout.Percent)
	steer("abort", "1.1.0", "").confirm().says(http.StatusOK, "is rolled back")
	steer("share", "1.1.0", "50").says(http.StatusConflict, "not the canary any more")
	assert.Nil(t, h.Skill("acme/get_rate").Rollout)

	h.Publish(hubtest.Manifest("acme/get_rate@1.2.0"), "canary=5")
	steer("promote", "1.2.0", "5").confirm().says(http.StatusOK, "is now the current version")
	assert.Equal(t, "1.2.0", h.Skill("acme/get_rate").Version)
}

func TestOperatorPausesAndRunsASchedule(t *testing.T) {
	h, admin := startOperating(t)
	const path = "/operate/schedules/acme-rates"
	admin.post(path, "do", "pause").says(http.StatusOK, "acme-rates is paused.", "Resume")
	admin.post(path, "do", "resume").says(http.StatusOK, "acme-rates is active.", "Next runs")
	admin.post(path, "do", "run").confirm().says(http.StatusOK, "is queued", "on request")
	hubtest.Eventually(t, "the run has succeeded", func() bool { return strings.Contains(admin.get(path).text(), "succeeded") })

	creator := hubtest.Decode[api.Schedule](h.Get("/v1/schedules/acme-rates")).Creator
	admin.post("/operate/tokens", "do", "revoke", "id", creator).confirm().says(http.StatusOK, "is revoked")
	reason := hubtest.Decode[api.Schedule](h.Get("/v1/schedules/acme-rates")).StateReason
	require.NotEmpty(t, reason)
	admin.get(path).says(http.StatusOK, "stopped", reason)
	admin.get("/operate").says(http.StatusOK, "Stopped schedules 1")
}

func TestOperatorEditsAHookAsYAML(t *testing.T) {
	h, admin := startOperating(t)
	add := func(name, source string) operated {
		return admin.post("/operate/hooks", "do", "add", "name", name, "source", source)
	}
	add("stamp", "event: before_skill_call\r\naction:\r\n  type: deny\r\n  mesage: no\r\n").says(http.StatusUnprocessableEntity, "Line 4: /action/mesage", "mesage: no")
	add("stamp", "event: before_skill_call\nwhen: skill.name ==\naction: {type: deny}").says(http.StatusUnprocessableEntity, "Line 2: /when")
	add("acme-refunds", "event: before_skill_call\naction: {type: deny}").says(http.StatusConflict, "already a hook")

	page := add("stamp", `{"event": "before_skill_call", "action": {"type": "set", "params": {
		"n": 9007199254740993, "s": ["007", "true", "null", "no", "1e3", "2026-01-02", "", " a: b\n#c\n", "你好\u0085"], "o": {"<<": null, "e": []}}}}`).says(http.StatusOK, "is saved")
	before := hubtest.Decode[api.Hook](h.Get("/v1/hooks/stamp"))
	source := page.typed()
	page.saveHook(strings.ReplaceAll(source+"priority: 3\n", "\n", "\r\n")).says(http.StatusOK, "is saved")
	before.Priority = 3
	assert.Equal(t, before, hubtest.Decode[api.Hook](h.Get("/v1/hooks/stamp")), source)

	admin.post(page.path, "do", "delete").confirm().says(http.StatusOK, "The hook stamp is deleted.")
	h.Get("/v1/hooks/stamp").Refused(api.CodeNotFound)
}

func TestOperatorSwitchesAPlugin(t *testing.T) {
	h, admin := startOperating(t)
	const path = "/operate/plugins/acme/kit"
	active := func() string { return hubtest.Decode[api.Plugin](h.Get("/v1/plugins/acme/kit")).Active }
	admin.post(path, "do", "activate", "version", "1.1.0", "namespaces", "acme, acme.eu").confirm().says(http.StatusOK, "acme/kit@1.1.0 is active.", "Roll back to 1.0.0", "acme.eu")
	admin.post(path, "do", "activate", "version", "2.0.0").confirm().says(http.StatusNotFound, "is not staged", "1.1.0 in force")
	admin.post(path, "do", "activate", "version", "1.0.0").confirm().says(http.StatusOK)
	assert.Equal(t, "1.0.0", active())
	admin.post(path, "do", "deactivate").confirm().says(http.StatusOK, "acme/kit is inactive.")
	assert.Empty(t, active())
}

func TestOperatorSeesATokensSecretOnce(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	admin := operatorOf(t, h.Caller)
	create := func(length string) operated {
		return admin.post("/operate/tokens", "do", "create", "name", "ci", "scopes", "publish", "scopes", "invoke", "namespaces", "acme, ops.*", "expires_in", length)
	}
	assert.Contains(t, create("soon").says(http.StatusUnprocessableEntity, "is not a duration").markup, `value="publish" checked`)
	secret := regexp.MustCompile(`<pre[^>]*><code>([^<]+)`).FindStringSubmatch(create("30d").says(http.StatusOK, "not shown again", "invoke, publish", "acme, ops.*").markup)[1]
	h.As(secret).Get("/v1/calls").Want(http.StatusOK)
	assert.NotContains(t, admin.get("/operate/tokens").markup, secret)

	for _, token := range hubtest.Items[api.Token](h.Caller, "/v1/tokens") {
		answer := admin.post("/operate/tokens", "do", "revoke", "id", token.ID).confirm()
		answer.says(map[string]int{"ci": http.StatusOK, "admin": http.StatusConflict}[token.Name])
	}
	h.As(secret).Get("/v1/calls").Refused(api.CodeUnauthorized)
}

func TestAMakersTokensAreShownAndRevokedTogether(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	admin, lead := operatorOf(t, h.Caller), h.With(api.ScopeAdmin, "*")
	made := hubtest.Decode[api.Token](lead.Post("/v1/tokens", `{"name": "made", "scopes": ["read"]}`).Want(http.StatusCreated))
	assert.Contains(t, admin.get("/operate/tokens").markup, "by <code>"+lead.TokenID)
	admin.post("/operate/tokens", "do", "revoke", "cascade", "true", "id", lead.TokenID).confirm().says(http.StatusOK, "is revoked")
	h.As(made.Token).Get("/v1/calls").Refused(api.CodeUnauthorized)
}
