package hub_test

import (
	"net/http"
	"net/netip"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
)

func TestRequireAuthClosesReadsButNotProbes(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.RequireAuth = true })
	assert.Equal(t, "Bearer", h.Anonymous().Get("/v1/skills/discover").Want(http.StatusUnauthorized).Header.Get("WWW-Authenticate"))
	h.With(api.ScopeInvoke).Get("/v1/skills/discover").Want(http.StatusOK)
	h.Anonymous().Get("/readyz").Want(http.StatusOK)
}

func TestRateLimitIsForEachCaller(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.RateLimit = 1 })
	anonymous := h.Anonymous()
	reply := anonymous.Get("/v1/skills").Want(http.StatusOK)
	for i := 0; i < 20 && reply.Status == http.StatusOK; i++ {
		anonymous.Header.Set("X-Forwarded-For", "127.0.1."+strconv.Itoa(i)) // not from a trusted proxy
		reply = anonymous.Get("/v1/skills")
	}
	reply.Refused(api.CodeRateLimited)
	assert.Equal(t, "1", reply.Header.Get("Retry-After"))
	anonymous.Get("/healthz").Want(http.StatusOK)
	h.Get("/v1/skills").Want(http.StatusOK)
}

func TestTrustedProxyNamesTheCaller(t *testing.T) {
	h := start(t, func(c *hub.Config) {
		c.RateLimit, c.TrustedProxies = 1, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	proxy := h.Anonymous()
	for i := range 20 {
		// Only the last hop was written by the proxy.
		proxy.Header.Set("X-Forwarded-For", "127.0.2.1, 127.0.1."+strconv.Itoa(i))
		proxy.Get("/v1/skills").Want(http.StatusOK)
	}
}
