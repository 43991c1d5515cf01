package smoke_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

const (
	okEnvelope      = `{"status": "ok", "result": {}}`
	refusalEnvelope = `{"status": "error", "code": "INVALID_PARAM"}`
	failureEnvelope = `{"status": "error", "code": "INTERNAL"}`
)

func TestSmokeFailuresHaveTheirOwnReasons(t *testing.T) {
	h := start(t)
	redirect := func(w http.ResponseWriter, call hubtest.Call) {
		http.Redirect(w, call.Request, h.Endpoint.URL+"/elsewhere", http.StatusTemporaryRedirect)
	}
	cases := []struct {
		reason string
		script hubtest.Script
	}{
		{api.ReasonNotProtocol, hubtest.Answer(http.StatusOK, "<html>Welcome</html>")},
		{api.ReasonNotProtocol, hubtest.Answer(http.StatusOK, `{"hello": "world"}`)},
		{api.ReasonNotProtocol, hubtest.Answer(http.StatusOK, `{"status": "error", "code": "X", "message": "\u0000"}`)},
		{api.ReasonNotProtocol, redirect},
		{api.ReasonNotFound, hubtest.Answer(http.StatusNotFound, "no such page")},
		{api.ReasonNotFound, hubtest.Answer(http.StatusNotFound, `{"status": "error", "code": "NO_SUCH_SKILL"}`)},
		{api.ReasonUnauthorized, hubtest.Answer(http.StatusUnauthorized, refusalEnvelope)},
		{api.ReasonAcceptedInvalidParams, hubtest.Answer(http.StatusOK, okEnvelope)},
		{api.ReasonSkillError, hubtest.Answer(http.StatusInternalServerError, failureEnvelope)},
	}
	for i, c := range cases {
		h.Endpoint.Play(c.script)
		assert.Equal(t, c.reason, h.Submit(hubtest.Manifest(rate)).Refused(api.CodeSmokeFailed).Reason, "case %d", i)
	}
	assert.Len(t, h.Endpoint.Calls(), len(cases), "no retry, and no redirect followed")

	h.Endpoint.Play(hubtest.Hang)
	assert.Equal(t, api.ReasonTimeout, h.Submit(hubtest.Manifest(rate).With("timeout_ms", 50)).Refused(api.CodeSmokeFailed).Reason)
	h.Endpoint.Play(func(http.ResponseWriter, hubtest.Call) { panic(http.ErrAbortHandler) })
	assert.Equal(t, api.ReasonUnreachable, h.Submit(hubtest.Manifest(rate)).Refused(api.CodeSmokeFailed).Reason)
	h.Get(ratePath).Refused(api.CodeNotFound)
}

func TestSmokeStopsAtTheAddressGuard(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.Guard = outbound.NewGuard(nil) })
	assert.Equal(t, api.ReasonBlockedAddress, h.Submit(hubtest.Manifest(rate)).Refused(api.CodeSmokeFailed).Reason)
	assert.Empty(t, h.Endpoint.Calls())
}

func TestSmokeSendsEmptyParamsAndNoToken(t *testing.T) {
	h := start(t)
	h.Endpoint.Play(hubtest.Answer(http.StatusUnprocessableEntity, refusalEnvelope))
	published := h.Publish(hubtest.Manifest(rate+"@1.4.0").With("endpoint", h.Endpoint.URL+"/{version}/run"))
	assert.Equal(t, api.SmokeProtocol, published.Smoke.Level)
	require.Len(t, h.Endpoint.Calls(), 1)
	call := h.Endpoint.Calls()[0]
	assert.Equal(t, "/1.4.0/run", call.Request.URL.Path)
	assert.Equal(t, "1.4.0", call.Request.Header.Get(api.HeaderVersion))
	assert.Empty(t, call.Request.Header.Get("Authorization"))
	assert.JSONEq(t, `{}`, string(call.Params))
	assert.Equal(t, map[string]any{"mode": api.ModeSmoke}, call.Context)
	assert.Nil(t, h.Skill(rate).Health.LastUsedAt, "the hub's own calls are not use")
}

func TestSmokeThatCouldActHasThreeWaysOut(t *testing.T) {
	h := start(t)
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"db": "up"}}`))
	open := hubtest.Manifest(rate).With("input_schema", hubtest.Object())
	assert.Regexp(t, "idempotent.*self_check.*smoke=execute", h.Submit(open).Refused(api.CodeSmokeWouldAct).Detail)

	checked := h.Publish(open.With("self_check", true))
	assert.JSONEq(t, `{"db": "up"}`, string(checked.Smoke.SelfCheck))
	require.Len(t, h.Endpoint.Calls(), 1)
	assert.Equal(t, api.ModeSelfCheck, h.Endpoint.Calls()[0].Context["mode"])

	h.Publish(open.With("version", "1.0.1").With("idempotent", true))
	h.Publish(open.With("version", "1.0.2"), "smoke=execute")

	h.Delete(ratePath).Want(http.StatusOK)
	for path, body := range map[string]any{
		ratePath + "/state":                   api.StateChange{State: api.StateActive},
		ratePath + "/versions/1.0.2/endpoint": api.EndpointChange{URL: h.Endpoint.URL + "/new"},
	} {
		h.Put(path, body).Refused(api.CodeSmokeWouldAct)
		h.Put(path+"?smoke=execute", body).Want(http.StatusOK)
	}
}

func TestSelfCheckMustSucceed(t *testing.T) {
	h := start(t)
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, refusalEnvelope))
	problem := h.Submit(hubtest.Manifest(rate).With("self_check", true)).Refused(api.CodeSmokeFailed, "/skill/self_check")
	assert.Equal(t, api.ReasonSkillError, problem.Reason)
}

func TestSelfCheckReportIsStoredWhateverItHolds(t *testing.T) {
	h := start(t)
	draft := hubtest.Manifest(rate).With("input_schema", hubtest.Object()).With("self_check", true)
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": "\ud800"}`))
	h.Submit(draft).Refused(api.CodeSmokeFailed)
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"tiny": 1e-300, "text": "\\u0000"}}`))
	h.Publish(draft)
	stored := hubtest.Decode[api.Version](h.Get(ratePath + "/versions/1.0.0"))
	assert.JSONEq(t, `{"tiny": 1e-300, "text": "\\u0000"}`, string(stored.Smoke.SelfCheck))
}

func TestSmokeExamplesProveTheResult(t *testing.T) {
	h := start(t)
	params := []byte(`{"text": "hello"}`)
	draft := hubtest.Manifest(rate).With("examples", []api.Example{{Params: params}, {Params: params, Smoke: true}})
	problem := h.Submit(draft.With("output_schema", hubtest.Object("rate"))).Refused(api.CodeSmokeFailed)
	assert.Equal(t, api.ReasonBadOutput, problem.Reason)

	smoke := h.Publish(draft).Smoke
	assert.Equal(t, api.SmokeResult, smoke.Level)
	assert.Equal(t, 2, smoke.Calls)

	h.Endpoint.Play(hubtest.Answer(http.StatusOK, refusalEnvelope))
	problem = h.Submit(draft.With("version", "1.0.1")).Refused(api.CodeSmokeFailed, "/skill/examples/1")
	assert.Equal(t, api.ReasonSkillError, problem.Reason)
}
