package gateway_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestDelegateReachesOnlyDependenciesAsItsCaller(t *testing.T) {
	h := start(t)
	for _, ref := range []string{"acme/other", "secret/part"} {
		h.Publish(idempotent(ref))
	}
	h.Publish(idempotent("acme/part@1.0.0"))
	h.Publish(idempotent("acme/part@2.0.0"), "promote=true")
	whole := serve(t, h, idempotent("acme/whole").Needs("acme/part@^1", "secret/part@^1"))
	makePrivate(h, "acme")
	makePrivate(h, "secret")
	agent := h.With(api.ScopeInvoke, "acme")
	grant := func() (*hubtest.Caller, string) {
		reply := served(t, post(agent, "acme/whole", hello))
		calls := invoked(whole)
		return h.As(calls[len(calls)-1].Request.Header.Get(api.HeaderDelegate)), reply.TraceID
	}
	delegate, trace := grant()

	reply := served(t, post(delegate, "acme/part", hello))
	assert.Equal(t, "1.0.0", reply.ServedBy.Version)
	assert.Equal(t, trace, reply.TraceID)
	assert.Equal(t, "2", invoked(h.Endpoint)[0].Request.Header.Get(api.HeaderDepth))
	assert.Len(t, hubtest.Items[api.Call](agent, "/v1/calls?trace_id="+trace), 2)

	elsewhere := h.Join().Anonymous()
	elsewhere.Header.Set(api.HeaderDelegate, delegate.Token)
	served(t, post(elsewhere, "acme/part", hello))

	refused(t, post(delegate, "acme/other", hello), api.CodeForbidden)
	refused(t, post(delegate, "acme/whole", hello), api.CodeForbidden)
	refused(t, post(delegate, "secret/part", hello), api.CodeNotFound)
	refused(t, delegate.Post("/v1/capabilities/review/invoke", hello), api.CodeForbidden)
	for _, path := range []string{"/v1/calls", "/v1/skills", "/v1/tokens"} {
		delegate.Get(path).Refused(api.CodeForbidden)
	}
	refused(t, post(h.As(delegate.Token[:len(delegate.Token)-1]), "acme/part", hello), api.CodeUnauthorized)

	h.Clock.Advance(49 * time.Second)
	served(t, post(delegate, "acme/part", hello))
	h.Clock.Advance(time.Second)
	refused(t, post(delegate, "acme/part", hello), api.CodeUnauthorized)

	delegate, _ = grant()
	served(t, post(delegate, "acme/part", hello))
	require.Less(t, h.Delete("/v1/tokens/"+agent.TokenID).Status, 300)
	refused(t, post(delegate, "acme/part", hello), api.CodeUnauthorized)
}

func TestLoopIsCut(t *testing.T) {
	h := start(t)
	loop := serve(t, h, idempotent("acme/loop")).Play(func(w http.ResponseWriter, call hubtest.Call) {
		self := h.As(hubtest.AdminToken)
		self.Header.Set(api.HeaderDepth, call.Request.Header.Get(api.HeaderDepth))
		reply := post(self, "acme/loop", hello)
		hubtest.Answer(reply.Status, reply.Body)(w, call)
	})
	refused(t, post(h.Caller, "acme/loop", hello), api.CodeDepthExceeded)
	assert.Len(t, invoked(loop), 8)
}

func TestDelegateCannotLowerItsDepth(t *testing.T) {
	h := start(t)
	h.Publish(idempotent("acme/part"))
	whole := serve(t, h, idempotent("acme/whole").Needs("acme/part@^1"))
	h.Header.Set(api.HeaderDepth, "7")
	served(t, post(h.Caller, "acme/whole", hello))
	delegate := h.As(invoked(whole)[0].Request.Header.Get(api.HeaderDelegate))
	delegate.Header.Set(api.HeaderDepth, "0")
	refused(t, post(delegate, "acme/part", hello), api.CodeDepthExceeded)
}
