package catalog_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

const (
	rate     = "acme/get_rate"
	ratePath = "/v1/skills/" + rate
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestWritesReachTheOtherReplica(t *testing.T) {
	t.Parallel()
	a := hubtest.Start(t)
	b := a.Join()
	a.PublishVersions(rate, "1.0.0")
	hubtest.Eventually(t, "the skill is found", func() bool { return len(b.Anonymous().Find("rate")) == 1 })
	a.Put("/v1/namespaces/acme", `{"visibility": "private"}`).Want(http.StatusOK)
	hubtest.Eventually(t, "it is hidden", func() bool { return len(b.Anonymous().Find("rate")) == 0 })

	token := a.With(api.ScopeRead, "acme")
	hubtest.Eventually(t, "the token works", func() bool { return b.As(token.Token).Get(ratePath).Status == http.StatusOK })
	a.Delete("/v1/tokens/" + token.TokenID).Want(http.StatusNoContent)
	hubtest.Eventually(t, "it is revoked", func() bool { return b.As(token.Token).Get(ratePath).Status == http.StatusUnauthorized })

	b.ReportCalls(rate, 3, "")
	a.Stop()
	b.Stop()
	assert.EqualValues(t, 3, a.Join().Skill(rate).Health.Calls)
}

// behindProxy gives a replica a link to its database that the test can cut.
func behindProxy(t *testing.T, link **pgtest.Proxy) hubtest.Option {
	t.Helper()
	return func(c *hub.Config) {
		*link = pgtest.NewProxy(t, c.DatabaseURL)
		c.DatabaseURL = (*link).URL()
	}
}

func TestDiscoveryOutlastsTheDatabase(t *testing.T) {
	t.Parallel()
	var link *pgtest.Proxy
	other := hubtest.Start(t)
	h := other.Join(behindProxy(t, &link))
	h.PublishVersions(rate, "1.0.0")

	link.Cut()
	assert.Equal(t, []string{rate}, h.Find("rate"))
	h.Get("/readyz").Want(http.StatusOK)
	h.Get(ratePath + "/resolve").Want(http.StatusOK)
	for _, reply := range []*hubtest.Reply{
		h.Submit(hubtest.Manifest(rate + "@1.0.1")), h.Delete(ratePath), h.Post("/v1/admin/sweep", nil), h.Put("/v1/namespaces/acme", `{}`),
		h.Post("/v1/tokens", `{"name": "ci", "scopes": ["read"]}`), h.Post("/v1/usage", `{"calls": [{"skill": "acme/get_rate", "status": "ok"}]}`),
	} {
		assert.NotContains(t, reply.Refused(api.CodeUnavailable).Detail, "pgproxy")
	}
	other.PublishVersions(rate, "1.1.0")

	link.Restore()
	hubtest.Eventually(t, "the replica catches up", func() bool { return h.Skill(rate).Version == "1.1.0" })
	hubtest.Eventually(t, "it takes writes", func() bool { return h.Submit(hubtest.Manifest(rate+"@1.2.0")).Status == http.StatusCreated })
}

func TestStaleReplicaVouchesForNoToken(t *testing.T) {
	t.Parallel()
	var link *pgtest.Proxy
	h := hubtest.Start(t, behindProxy(t, &link), func(c *hub.Config) { c.StaleAfter = time.Second })
	link.Cut()
	hubtest.Eventually(t, "tokens get 503", func() bool { return h.Get("/v1/skills").Status == http.StatusServiceUnavailable })
	h.Anonymous().Get("/v1/skills/discover").Want(http.StatusOK)
	h.Get("/readyz").Want(http.StatusOK)
	link.Restore()
	hubtest.Eventually(t, "tokens work again", func() bool { return h.Get("/v1/skills").Status == http.StatusOK })
}
