package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

const (
	traceID     = "4bf92f3577b34da6a3ce929d0e0e4736"
	parentID    = "00f067aa0ba902b7"
	traceparent = "00-" + traceID + "-" + parentID + "-01"
)

func TestRangePicksTheVersion(t *testing.T) {
	h := calltest.Start(t)
	for _, version := range []string{"1.0.0", "1.1.0", "1.2.0", "2.0.0"} {
		h.Publish(calltest.Idempotent("acme/echo@" + version))
	}
	h.Put("/v1/skills/acme/echo/versions/1.2.0/yank", nil).Want(http.StatusOK)
	for query, version := range map[string]string{"": "1.1.0", "?version=2": "2.0.0", "?version=%5E1": "1.1.0", "?version=~1.0": "1.0.0", "?version=1.2.0": "1.2.0"} {
		reply := calltest.Served(t, h.Post("/v1/skills/acme/echo/invoke"+query, calltest.Hello))
		assert.Equal(t, &api.ServedBy{Skill: "acme/echo", Version: version, Tier: 1}, reply.ServedBy)
		assert.JSONEq(t, `{"text": "hello"}`, string(reply.Result))
		calls := calltest.Invoked(h.Endpoint)
		assert.Equal(t, version, calls[len(calls)-1].Request.Header.Get(api.HeaderVersion))
	}
	calltest.Refused(t, h.Post("/v1/skills/acme/echo/invoke?version=3", calltest.Hello), api.CodeNoMatchingVersion)
}

func TestHubRefusesInTheEnvelope(t *testing.T) {
	h := calltest.Start(t)
	for _, id := range []string{"acme/echo", "acme/old", "secret/echo"} {
		h.Publish(calltest.Acting(id))
	}
	makePrivate(h, "secret")
	h.Put("/v1/skills/acme/old/state", `{"state": "retired", "reason": "renamed", "successor": "acme/echo"}`).Want(http.StatusOK)
	agent := h.With(api.ScopeInvoke)

	calltest.Refused(t, calltest.Post(h.Anonymous(), "acme/echo", calltest.Hello), api.CodeUnauthorized)
	calltest.Refused(t, calltest.Post(h.As("unknown"), "acme/echo", calltest.Hello), api.CodeUnauthorized)
	calltest.Refused(t, calltest.Post(h.With(api.ScopeRead), "acme/echo", calltest.Hello), api.CodeForbidden)
	calltest.Refused(t, calltest.Post(agent, "acme/missing", calltest.Hello), api.CodeNotFound)
	calltest.Refused(t, calltest.Post(agent, "secret/echo", calltest.Hello), api.CodeNotFound)
	assert.Equal(t, "acme/echo", calltest.Refused(t, calltest.Post(agent, "acme/old", calltest.Hello), api.CodeSkillRetired).Successor)
	calltest.Refused(t, calltest.Post(agent, "acme/echo", `{"params":`), api.CodeMalformed)
	calltest.Refused(t, calltest.Post(agent, "acme/echo", strings.Repeat(" ", gateway.MaxRequestBytes+1)), api.CodeTooLarge)
	for _, body := range []string{`{"timeout_ms": 300001}`, `{"request_id": "two\nlines"}`, `{"parms": {}}`} {
		assert.Len(t, calltest.Expect(t, calltest.Post(agent, "acme/echo", body), http.StatusBadRequest, api.CodeInvalidRequest).Errors, 1, body)
	}
	misfit := calltest.Refused(t, calltest.Post(agent, "acme/echo", `{"request_id": "r1", "params": {"text": 7}}`), api.CodeInvalidParam)
	require.Len(t, misfit.Errors, 1)
	assert.Equal(t, "/params/text", misfit.Errors[0].Pointer)
	assert.Equal(t, "r1", misfit.RequestID)
	calltest.Refused(t, calltest.Post(agent, "acme/echo", nil), api.CodeInvalidParam)
	assert.Empty(t, calltest.Invoked(h.Endpoint))

	hasty := h.Join(func(c *hub.Config) { c.RateLimit = 1 }).As(agent.Token)
	var reply *hubtest.Reply
	hubtest.Eventually(t, "the limit is met", func() bool {
		reply = calltest.Post(hasty, "acme/echo", calltest.Hello)
		return reply.Status != http.StatusOK
	})
	assert.Equal(t, api.StatusError, calltest.Refused(t, reply, api.CodeRateLimited).Status)
	assert.NotEmpty(t, reply.Header.Get("Retry-After"))
}

func TestSkillsErrorKeepsItsCodeAndMessage(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/echo").With("errors", []api.DeclaredError{{Code: "NO_RATE"}}))
	for _, c := range []struct {
		code       api.Code
		sent, want int
	}{
		{"NO_RATE", 200, 422}, {"NO_RATE", 404, 422}, {"NO_RATE", 500, 502}, {"UNDECLARED", 200, 502},
		{api.CodeInvalidParam, 200, 400}, {api.CodeInternal, 200, 502}, {api.CodeSkillTimeout, 200, 504},
	} {
		endpoint.Play(calltest.FailWith(c.sent, c.code))
		reply := calltest.Expect(t, calltest.Post(h.Caller, "acme/echo", calltest.Hello), c.want, c.code)
		assert.Equal(t, "it went wrong", reply.Message)
		assert.Empty(t, reply.Errors, "an error is not held to the output schema")
	}
}

func TestSkillGetsTheContextAndIDsButNothingOfTheCallersOwn(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/echo"))
	agent := h.With(api.ScopeInvoke)
	agent.Header.Set("Cookie", "session="+agent.Token)
	agent.Header.Set("Traceparent", traceparent)
	agent.Header.Set("Tracestate", "vendor=1")
	reply := calltest.Served(t, calltest.Post(agent, "acme/echo", `{"request_id": "r1", "trace_id": "t1", "params": {"text": "hello"}, "context":
		{"user_id": 9007199254740993, "mode": "smoke", "source": "x", "job": "x", "scheduled_at": "x", "run_id": "x"}}`))
	assert.Equal(t, []string{"r1", "t1"}, []string{reply.RequestID, reply.TraceID})

	call := calltest.Invoked(endpoint)[0]
	assert.Equal(t, `{"request_id":"r1","params":{"text":"hello"},"context":{"trace_id":"t1","user_id":9007199254740993}}`+"\n", string(call.Body)) //nolint:testifylint // JSONEq would round the number
	assert.NotContains(t, fmt.Sprint(call.Request.Header), agent.Token)
	for name, want := range map[string]string{"Traceparent": traceparent, "Tracestate": "vendor=1", api.HeaderDepth: "1", api.HeaderDelegate: ""} {
		assert.Equal(t, want, call.Request.Header.Get(name), name)
	}
	assert.Equal(t, traceID, calltest.Served(t, calltest.Post(agent, "acme/echo", calltest.Hello)).TraceID)

	made := calltest.Served(t, calltest.Post(h.Caller, "acme/echo", calltest.Hello))
	call = calltest.Invoked(endpoint)[2]
	assert.NotEmpty(t, made.RequestID)
	assert.Equal(t, made.RequestID, call.RequestID)
	assert.Regexp(t, "^00-"+made.TraceID+"-[0-9a-f]{16}-01$", call.Request.Header.Get("Traceparent"))
}

func TestSpanContinuesTheCallersTrace(t *testing.T) {
	exporter := tracetest.NewInMemoryExporter()
	h := calltest.Start(t, calltest.With(gateway.Settings{Tracer: sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter)).Tracer("test")}))
	longCode := api.Code(strings.Repeat("€", 50))
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/echo")).Play(calltest.FailWith(http.StatusInternalServerError, longCode))
	h.Header.Set("Traceparent", traceparent)
	calltest.Expect(t, calltest.Post(h.Caller, "acme/echo", calltest.Numbered("r1")), http.StatusBadGateway, longCode)

	require.Len(t, exporter.GetSpans(), 1)
	span := exporter.GetSpans()[0]
	assert.Equal(t, "invoke acme/echo", span.Name)
	assert.Equal(t, parentID, span.Parent.SpanID().String())
	assert.Equal(t, "00-"+traceID+"-"+span.SpanContext.SpanID().String()+"-01", calltest.Invoked(endpoint)[0].Request.Header.Get("Traceparent"))
	assert.Contains(t, span.Attributes, attribute.String("skillshub.request_id", "r1"))
	assert.Equal(t, sdktrace.Status{Code: codes.Error, Description: strings.Repeat("€", 33) + "…"}, span.Status)
	assert.Len(t, span.Events, 1)
}
