package auth_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

const adminRequest = `{"name": "made", "scopes": ["admin"], "namespaces": ["acme"]}`

func madeBy(h *hubtest.Hub, maker *hubtest.Caller) *hubtest.Caller {
	token := hubtest.Decode[api.Token](maker.Post("/v1/tokens", adminRequest).Want(http.StatusCreated))
	made := h.As(token.Token)
	made.TokenID = token.ID
	return made
}

// creators returns the created_by of each token but the admin's.
func creators(h *hubtest.Hub) map[any]any {
	found := map[any]any{}
	for _, token := range hubtest.Items[map[string]any](h.Caller, "/v1/tokens?limit=100") {
		found[token["id"]] = token["created_by"]
	}
	delete(found, "admin")
	return found
}

func TestCascadeRevokesAllThatDescendFromAToken(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	root, bystander := madeBy(h, h.Caller), madeBy(h, h.Caller)
	child := madeBy(h, root)
	grandchild := madeBy(h, child)
	require.Equal(t, map[any]any{
		root.TokenID: "admin", bystander.TokenID: "admin", child.TokenID: root.TokenID, grandchild.TokenID: child.TokenID,
	}, creators(h))

	h.Delete("/v1/tokens/" + child.TokenID).Want(http.StatusNoContent)
	grandchild.Get("/v1/tokens").Want(http.StatusOK)
	h.Delete("/v1/tokens/admin?cascade=true").Refused(api.CodeConflict)
	h.Delete("/v1/tokens/" + root.TokenID + "?cascade=true").Want(http.StatusNoContent)
	grandchild.Get("/v1/tokens").Refused(api.CodeUnauthorized)
	assert.Equal(t, map[any]any{bystander.TokenID: "admin"}, creators(h))
	assert.Len(t, h.AuditActions("action=token_revoke"), 3)
}

func TestCascadeWorksAfterItsMakerIsRevokedOrBlocked(t *testing.T) {
	t.Parallel()
	const admins = `grants: [{name: leads, when: {groups: leads}, scopes: [admin], namespaces: "*"},
		{name: staff, when: {sub: "*"}, scopes: [admin], namespaces: acme}]`
	issuer := oidctest.Start(t)
	h := hubtest.Start(t, trusting(issuer, admins))
	revoked := madeBy(h, h.Caller)
	madeBy(h, revoked)
	madeBy(h, h.As(issuer.Token("ann", nil)))
	madeBy(h, madeBy(h, h.As(issuer.Token("ann", oidctest.Claims{"groups": "leads"}))))
	bobs := madeBy(h, h.As(issuer.Token("bob", nil)))
	h.Delete("/v1/tokens/" + revoked.TokenID).Want(http.StatusNoContent)

	h = h.Join(trusting(issuer, "blocked: [ann], "+admins))
	outsider := h.With(api.ScopeAdmin, "other")
	for _, maker := range []string{revoked.TokenID, "oidc:staff:ann"} {
		path := "/v1/tokens/" + maker
		h.Delete(path).Refused(api.CodeNotFound)
		outsider.Delete(path + "?cascade=true").Refused(api.CodeNotFound)
		h.Delete(path + "?cascade=true").Want(http.StatusNoContent)
		h.Delete(path + "?cascade=true").Refused(api.CodeNotFound)
	}
	assert.Equal(t, map[any]any{bobs.TokenID: "oidc:staff:bob", outsider.TokenID: "admin"}, creators(h))
}

func TestNoTokenThatIsMadeDuringACascadeEscapesIt(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	maker := madeBy(h, h.Caller)
	elsewhere := h.Join().As(maker.Token)
	var making sync.WaitGroup
	for range 8 {
		making.Go(func() {
			for range 5 {
				elsewhere.Post("/v1/tokens", adminRequest)
			}
		})
	}
	hubtest.Eventually(t, "the first token is made", func() bool { return len(creators(h)) > 1 })
	h.Delete("/v1/tokens/" + maker.TokenID + "?cascade=true").Want(http.StatusNoContent)
	making.Wait()
	assert.Empty(t, creators(h.Join()))
}
