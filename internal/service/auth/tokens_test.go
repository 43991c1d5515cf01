package auth_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestEveryWriteNeedsItsScope(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishVersions(rate, "1.0.0")
	reader := h.With(api.ScopeRead, "*")
	known := strings.NewReplacer("{namespace}", "acme", "{name}", "get_rate", "{version}", "1.0.0", "{id}", reader.TokenID)
	for _, route := range h.Replica.API.Routes() {
		method, path, _ := strings.Cut(known.Replace(route), " ")
		if method != http.MethodGet && path != "/v1/skills/discover" {
			h.Anonymous().Do(method, path, `{}`).Want(http.StatusUnauthorized)
			reader.Do(method, path, `{}`).Want(http.StatusForbidden)
		}
	}
	publisher := h.With(api.ScopePublish, "*")
	for _, path := range []string{"/v1/tokens", "/v1/audit", "/v1/admin/permissions"} {
		publisher.Get(path).Refused(api.CodeForbidden)
	}
}

func TestPublisherWritesOnlyInItsNamespaces(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishVersions(rate, "1.0.0")
	publisher := h.With(api.ScopePublish, "finance.*")
	publisher.Publish(hubtest.Manifest("finance/get_rate"))
	publisher.Publish(hubtest.Manifest("finance.currency/get_rate"))
	publisher.Submit(hubtest.Manifest("financed/get_rate")).Refused(api.CodeForbidden)
	publisher.Delete(ratePath).Refused(api.CodeForbidden)
	publisher.Put(ratePath+"/versions/1.0.0/yank", nil).Refused(api.CodeForbidden)
	publisher.Put(ratePath+"/versions/1.0.0/endpoint", api.EndpointChange{URL: h.Endpoint.URL}).Refused(api.CodeForbidden)
	publisher.Put("/v1/skills/finance/get_rate/state", `{"pinned": true}`).Refused(api.CodeForbidden)
}

func TestTokenIsShownOnceAndEnds(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Post("/v1/tokens", `{"name": "", "scopes": ["publish", "root"]}`).Refused(api.CodeInvalidRequest, "/name", "/scopes/1", "/namespaces")
	token := hubtest.Decode[api.Token](h.Post("/v1/tokens", `{"name": "ci", "scopes": ["read"], "expires_in": "1d"}`).Want(http.StatusCreated))
	for _, path := range []string{"/v1/tokens", "/v1/audit"} {
		assert.Contains(t, string(h.Get(path).Body), token.ID)
		assert.NotContains(t, string(h.Get(path).Body), token.Token)
	}
	assert.NotContains(t, h.Delete("/v1/tokens/"+token.Token).Refused(api.CodeNotFound).Detail, token.Token)

	h.Clock.Advance(hubtest.Day - time.Second)
	h.As(token.Token).Get("/v1/skills").Want(http.StatusOK)
	h.Clock.Advance(time.Second)
	h.As(token.Token).Get("/v1/skills").Refused(api.CodeUnauthorized)

	revoked := h.With(api.ScopeRead)
	h.Delete("/v1/tokens/" + revoked.TokenID).Want(http.StatusNoContent)
	revoked.Get("/v1/skills").Refused(api.CodeUnauthorized)
	h.Delete("/v1/tokens/admin").Refused(api.CodeConflict)
}

func TestLimitedAdminStaysWithinItsNamespaces(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishVersions(rate, "1.0.0")
	h.PublishVersions("finance/get_rate", "1.0.0")
	admin, other := h.With(api.ScopeAdmin, "finance.*"), h.With(api.ScopePublish, "acme")

	admin.Post("/v1/tokens", `{"name": "wide", "scopes": ["read"], "namespaces": ["*"]}`).Refused(api.CodeForbidden)
	admin.Post("/v1/tokens", `{"name": "could never be revoked", "scopes": ["invoke"]}`).Refused(api.CodeInvalidRequest, "/namespaces")
	admin.Post("/v1/tokens", `{"name": "narrow", "scopes": ["publish"], "namespaces": ["finance.tax"]}`).Want(http.StatusCreated)
	assert.Len(t, hubtest.Items[api.Token](admin, "/v1/tokens"), 2)
	admin.Delete("/v1/tokens/" + other.TokenID).Refused(api.CodeNotFound)
	admin.Put("/v1/namespaces/acme", `{"visibility": "private"}`).Refused(api.CodeForbidden)
	admin.Put("/v1/admin/permissions", `{"allow": []}`).Refused(api.CodeForbidden)
	admin.Delete(ratePath + "?purge=true").Refused(api.CodeForbidden)

	entries := hubtest.Items[api.AuditEntry](admin, "/v1/audit")
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		assert.True(t, entry.Namespace == "finance" || entry.Actor == admin.TokenID, "%+v", entry)
	}
	h.Clock.Advance(60 * hubtest.Day)
	assert.Equal(t, []string{"finance/get_rate: active to zombie"}, admin.Sweep(nil))
}

func TestFirstStartMakesTheAdminTokenOnce(t *testing.T) {
	t.Parallel()
	var shown []string
	generated := func(c *hub.Config) {
		c.AdminToken = ""
		c.KeepAdminToken = func(secret string) error { shown = append(shown, secret); return nil }
	}
	second := hubtest.Start(t, generated).Join(generated)
	require.Len(t, shown, 1)
	second.As(shown[0]).Get("/v1/tokens").Want(http.StatusOK)

	replaced := second.Join()
	replaced.Get("/v1/tokens").Want(http.StatusOK)
	replaced.As(shown[0]).Get("/v1/tokens").Refused(api.CodeUnauthorized)
}
