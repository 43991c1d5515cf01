package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestOnlyIdempotentCallsOutlastTheDatabase(t *testing.T) {
	var link *pgtest.Proxy
	other := start(t)
	h := other.Join(func(c *hub.Config) {
		link = pgtest.NewProxy(t, c.DatabaseURL)
		c.DatabaseURL = link.URL()
	})
	serve(t, h, idempotent("acme/read"))
	payments := serve(t, h, acting("acme/pay"))

	link.Cut()
	served(t, post(h.Caller, "acme/read", numbered("r1")))
	refused(t, post(h.Caller, "acme/pay", numbered("r2")), api.CodeUnavailable)
	assert.Empty(t, invoked(payments), "a call that cannot be recorded is not made")
	h.Get("/v1/calls").Refused(api.CodeUnavailable)

	link.Restore()
	hubtest.Eventually(t, "the call is counted", func() bool { return other.Skill("acme/read").Health.Calls == 1 })
	assert.Len(t, hubtest.Items[api.Call](other.Caller, "/v1/calls?request_id=r1"), 1)
	hubtest.Eventually(t, "the repeat is served", func() bool { return post(h.Caller, "acme/pay", numbered("r2")).Status == http.StatusOK })
	assert.Len(t, invoked(payments), 1)
}
