package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

const hello = `{"skill": "text/echo", "params": {"text": "hello"}}`

func lastCall(h *hubtest.Hub) hubtest.Call {
	calls := h.Endpoint.Calls()
	return calls[len(calls)-1]
}

func TestInvokeGoesThroughTheGatewayAsItsCaller(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("text/echo@1.0.0"))
	h.Publish(hubtest.Manifest("text/echo@1.1.0"))
	caller := h.With(api.ScopeInvoke, "text")
	caller.Header.Set("Traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01")
	a := connect(t, caller)
	const arguments = `{"namespace": "text", "name": "echo", "version": "~1.0", "params": {"text": "a < b"}, "request_id": "once", "context": {"user_id": "u1"}}`

	text := a.ok("invoke_skill", arguments)
	reply := decode[api.GatewayReply](t, text)
	assert.Equal(t, api.StatusOK, reply.Status)
	assert.JSONEq(t, `{"text": "a < b"}`, string(reply.Result))
	assert.Equal(t, &api.ServedBy{Skill: "text/echo", Version: "1.0.0", Tier: 1}, reply.ServedBy)
	assert.Equal(t, "u1", lastCall(h).Context["user_id"])
	assert.Contains(t, lastCall(h).Request.Header.Get("Traceparent"), "0af7651916cd43dd8448eb211c80319c")

	before := len(h.Endpoint.Calls())
	assert.True(t, decode[api.GatewayReply](t, a.ok("invoke_skill", arguments)).Replayed)
	assert.Len(t, h.Endpoint.Calls(), before)
	hubtest.Eventually(t, "both calls are in the caller's log", func() bool {
		return len(hubtest.Items[api.Call](caller, "/v1/calls?request_id=once")) == 2
	})
}

func TestParamsAndResultsKeepTheirDigitsAndOrder(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("text/echo"))
	const params = `{"z":12345678901234567890123,"text":"汇率","a":1.10}`

	for _, given := range []string{params, `"` + strings.ReplaceAll(params, `"`, `\"`) + `"`} {
		// The SDK's client would read the reply's numbers as floats.
		reply := post(h.Caller, toolCall("invoke_skill", `{"skill": "text/echo", "context": {"order": 9007199254740993}, "params": `+given+`}`))
		assert.Contains(t, string(lastCall(h).Body), `"params":`+params)
		assert.Contains(t, string(lastCall(h).Body), `"order":9007199254740993`)
		assert.Contains(t, string(reply.Want(http.StatusOK).Body), `"result":`+params)
	}
}

func TestAFailedCallIsAnErrorThatTheModelCanRead(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("text/echo"))
	h.PublishFiles("text", guide("report"))
	a := connect(t, h.Caller)

	assert.Contains(t, connect(t, h.Anonymous()).refused("invoke_skill", hello, api.CodeUnauthorized).Message, "Bearer")
	connect(t, h.With(api.ScopeRead, "text")).refused("invoke_skill", hello, api.CodeForbidden)
	assert.NotEmpty(t, a.refused("invoke_skill", `{"skill": "text/echo", "params": {"text": 7}}`, api.CodeInvalidParam).Errors)
	a.refused("invoke_skill", `{"skill": "text/echo", "text": "outside params"}`, api.CodeInvalidRequest)
	a.refused("invoke_skill", `{"skill": "text/report"}`, api.CodeNotInvokable)

	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "error", "code": "NO_ECHO", "message": "too quiet"}`))
	assert.Equal(t, "too quiet", a.refused("invoke_skill", hello, "NO_ECHO").Message)
	h.Endpoint.Play(hubtest.Hang)
	late := a.refused("invoke_skill", `{"skill": "text/echo", "params": {"text": "x"}, "timeout_ms": 50}`, api.CodeSkillTimeout)
	assert.Equal(t, api.StatusTimeout, late.Status)
}

func TestATaskIsFollowedToItsEnd(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("text/echo"))
	h.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusInProgress, TaskID: "inner", ProgressURL: h.Endpoint.URL + "/inner"}))
	a := connect(t, h.With(api.ScopeInvoke, "text"))

	begun := decode[api.GatewayReply](t, a.ok("invoke_skill", hello))
	require.Equal(t, api.StatusInProgress, begun.Status)
	assert.Equal(t, h.URL+"/v1/tasks/"+begun.TaskID, begun.ProgressURL)
	task := func(wait string) string { return `{"task_id": "` + begun.TaskID + `", "wait_ms": ` + wait + `}` }

	assert.Equal(t, api.StatusInProgress, decode[api.GatewayReply](t, a.ok("get_task", task("1"))).Status)
	connect(t, h.With(api.ScopeInvoke, "text")).refused("get_task", task("0"), api.CodeNotFound)
	a.refused("get_task", task("15001"), api.CodeInvalidRequest)
	a.refused("get_task", `{}`, api.CodeInvalidRequest)

	h.Endpoint.Play(hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`))
	ended := decode[api.GatewayReply](t, a.ok("get_task", task("15000")))
	assert.JSONEq(t, `{"text": "done"}`, string(ended.Result))
}
