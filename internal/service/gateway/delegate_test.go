package gateway_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestDelegateReachesOnlyDependenciesAsItsCaller(t *testing.T) {
	h := calltest.Start(t)
	for _, ref := range []string{"acme/other", "secret/part"} {
		h.Publish(calltest.Idempotent(ref))
	}
	h.Publish(calltest.Idempotent("acme/part@1.0.0"))
	h.Publish(calltest.Idempotent("acme/part@2.0.0"), "promote=true")
	whole := calltest.Serve(t, h, calltest.Idempotent("acme/whole").Needs("acme/part@^1", "secret/part@^1"))
	makePrivate(h, "acme")
	makePrivate(h, "secret")
	agent := h.With(api.ScopeInvoke, "acme")
	grant := func() (*hubtest.Caller, string) {
		reply := calltest.Served(t, calltest.Post(agent, "acme/whole", calltest.Hello))
		calls := calltest.Invoked(whole)
		return h.As(calls[len(calls)-1].Request.Header.Get(api.HeaderDelegate)), reply.TraceID
	}
	delegate, trace := grant()

	reply := calltest.Served(t, calltest.Post(delegate, "acme/part", calltest.Hello))
	assert.Equal(t, "1.0.0", reply.ServedBy.Version)
	assert.Equal(t, trace, reply.TraceID)
	assert.Equal(t, "2", calltest.Invoked(h.Endpoint)[0].Request.Header.Get(api.HeaderDepth))
	assert.Len(t, hubtest.Items[api.Call](agent, "/v1/calls?trace_id="+trace), 2)

	elsewhere := h.Join().Anonymous()
	elsewhere.Header.Set(api.HeaderDelegate, delegate.Token)
	calltest.Served(t, calltest.Post(elsewhere, "acme/part", calltest.Hello))

	calltest.Refused(t, calltest.Post(delegate, "acme/other", calltest.Hello), api.CodeForbidden)
	calltest.Refused(t, calltest.Post(delegate, "acme/whole", calltest.Hello), api.CodeForbidden)
	calltest.Refused(t, calltest.Post(delegate, "secret/part", calltest.Hello), api.CodeNotFound)
	calltest.Refused(t, delegate.Post("/v1/capabilities/review/invoke", calltest.Hello), api.CodeForbidden)
	for _, path := range []string{"/v1/calls", "/v1/skills", "/v1/tokens"} {
		delegate.Get(path).Refused(api.CodeForbidden)
	}
	calltest.Refused(t, calltest.Post(h.As(delegate.Token[:len(delegate.Token)-1]), "acme/part", calltest.Hello), api.CodeUnauthorized)

	h.Clock.Advance(49 * time.Second)
	calltest.Served(t, calltest.Post(delegate, "acme/part", calltest.Hello))
	h.Clock.Advance(time.Second)
	calltest.Refused(t, calltest.Post(delegate, "acme/part", calltest.Hello), api.CodeUnauthorized)

	delegate, _ = grant()
	calltest.Served(t, calltest.Post(delegate, "acme/part", calltest.Hello))
	require.Less(t, h.Delete("/v1/tokens/"+agent.TokenID).Status, 300)
	calltest.Refused(t, calltest.Post(delegate, "acme/part", calltest.Hello), api.CodeUnauthorized)
}

func TestLoopIsCut(t *testing.T) {
	h := calltest.Start(t)
	loop := calltest.Serve(t, h, calltest.Idempotent("acme/loop")).Play(func(w http.ResponseWriter, call hubtest.Call) {
		self := h.As(hubtest.AdminToken)
		self.Header.Set(api.HeaderDepth, call.Request.Header.Get(api.HeaderDepth))
		reply := calltest.Post(self, "acme/loop", calltest.Hello)
		hubtest.Answer(reply.Status, reply.Body)(w, call)
	})
	calltest.Refused(t, calltest.Post(h.Caller, "acme/loop", calltest.Hello), api.CodeDepthExceeded)
	assert.Len(t, calltest.Invoked(loop), 8)
}

func TestDelegateCannotLowerItsDepth(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(calltest.Idempotent("acme/part"))
	whole := calltest.Serve(t, h, calltest.Idempotent("acme/whole").Needs("acme/part@^1"))
	h.Header.Set(api.HeaderDepth, "7")
	calltest.Served(t, calltest.Post(h.Caller, "acme/whole", calltest.Hello))
	delegate := h.As(calltest.Invoked(whole)[0].Request.Header.Get(api.HeaderDelegate))
	delegate.Header.Set(api.HeaderDepth, "0")
	calltest.Refused(t, calltest.Post(delegate, "acme/part", calltest.Hello), api.CodeDepthExceeded)
}
