package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestOnlyIdempotentCallsOutlastTheDatabase(t *testing.T) {
	var link *pgtest.Proxy
	other := calltest.Start(t)
	h := other.Join(func(c *hub.Config) {
		link = pgtest.NewProxy(t, c.DatabaseURL)
		c.DatabaseURL = link.URL()
	})
	calltest.Serve(t, h, calltest.Idempotent("acme/read"))
	payments := calltest.Serve(t, h, calltest.Acting("acme/pay"))

	link.Cut()
	calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Numbered("r1")))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r2")), api.CodeUnavailable)
	assert.Empty(t, calltest.Invoked(payments), "a call that cannot be recorded is not made")
	h.Get("/v1/calls").Refused(api.CodeUnavailable)

	link.Restore()
	hubtest.Eventually(t, "the call is counted", func() bool { return other.Skill("acme/read").Health.Calls == 1 })
	assert.Len(t, hubtest.Items[api.Call](other.Caller, "/v1/calls?request_id=r1"), 1)
	hubtest.Eventually(t, "the repeat is served", func() bool {
		return calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r2")).Status == http.StatusOK
	})
	assert.Len(t, calltest.Invoked(payments), 1)
}
