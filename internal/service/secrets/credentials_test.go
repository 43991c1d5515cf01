package secrets_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/secrets"
	"skillshub/internal/testkit/hubtest"
)

const (
	oldKey = "the operator's old key"
	newKey = "the operator's new key"
)

func TestCredentialGoesOnlyWithItsNamespaceToItsOrigin(t *testing.T) {
	h, elsewhere := start(t, hubtest.WithKeys(t, oldKey)), hubtest.NewEndpoint(t)
	h.StoreCredential().Want(http.StatusOK)
	h.Publish(hubtest.Manifest(rate))
	h.InvokeAs(rate, "").Want(http.StatusOK)
	h.Probe()
	require.Len(t, h.Endpoint.Calls(), 3, "a smoke invoke, a call and a probe")
	for _, call := range h.Endpoint.Calls() {
		assert.Equal(t, hubtest.Credential, call.Request.Header.Get("Authorization"))
	}

	h.Publish(hubtest.Manifest("acme.labs/get_rate"))
	h.Publish(hubtest.Manifest("acme/get_time").With("endpoint", elsewhere.URL))
	h.InvokeAs("acme.labs/get_rate", "").Want(http.StatusOK)
	h.InvokeAs("acme/get_time", "").Want(http.StatusOK)
	path := acmePath + "/credentials?origin=" + url.QueryEscape(h.Endpoint.URL)
	h.Delete(path).Want(http.StatusNoContent)
	h.Delete(path).Refused(api.CodeNotFound)
	h.InvokeAs(rate, "").Want(http.StatusOK)
	for _, call := range append(h.Endpoint.Calls()[3:], elsewhere.Calls()...) {
		assert.Empty(t, call.Request.Header.Get("Authorization"))
	}
}

func TestCredentialIsNeverShown(t *testing.T) {
	var database string
	h := start(t, hubtest.WithKeys(t, oldKey), func(c *hub.Config) { database = c.DatabaseURL })
	replies := []*hubtest.Reply{h.StoreCredential().Want(http.StatusOK), h.Get(acmePath + "/credentials"), h.Get(acmePath)}

	bad := h.Put(acmePath+"/credentials", api.CredentialRequest{Origin: "http://me:open-sesame@127.0.0.1", Header: "Host", Value: hubtest.Credential + "\nmore"})
	bad.Refused(api.CodeInvalidRequest, "/origin", "/header", "/value")
	// Many servers quote the key that they refuse.
	for _, status := range []int{http.StatusUnauthorized, http.StatusInternalServerError, http.StatusOK} {
		for _, body := range []any{"bad key: " + hubtest.Credential, api.Envelope{Status: api.StatusError, Code: "BAD_KEY", Message: "bad key: open-sesame"}} {
			h.Endpoint.Play(hubtest.Answer(status, body))
			refused := h.Submit(hubtest.Manifest(rate).With("self_check", true))
			refused.Refused(api.CodeSmokeFailed)
			replies = append(replies, refused)
		}
	}
	for _, reply := range append(replies, bad, h.Get("/v1/audit")) {
		assert.NotContains(t, string(reply.Body), "open-sesame")
	}

	conn, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	defer func() { require.NoError(t, conn.Close(t.Context())) }()
	var stored []byte
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT value FROM secrets WHERE origin = $1", h.Endpoint.URL).Scan(&stored))
	assert.NotContains(t, string(stored), "open-sesame")
}

func TestReplacingTheSecretKey(t *testing.T) {
	keyless := start(t)
	assert.Contains(t, keyless.StoreCredential().Refused(api.CodeConflict).Detail, secrets.KeyVariable)
	old := keyless.Join(hubtest.WithKeys(t, oldKey))
	old.StoreCredential().Want(http.StatusOK)
	old.Post(acmePath+"/signing-secret", nil).Want(http.StatusOK)
	old.Publish(hubtest.Manifest(rate))

	assert.Contains(t, string(old.Join(hubtest.WithKeys(t, newKey)).InvokeAs(rate, "").Want(http.StatusServiceUnavailable).Body), secrets.KeyVariable)
	assert.Len(t, old.Endpoint.Calls(), 1, "no call goes out without its credential")

	both := old.Join(hubtest.WithKeys(t, newKey+","+oldKey))
	both.InvokeAs(rate, "").Want(http.StatusOK)
	both.StoreCredential().Want(http.StatusOK)
	both.Post(acmePath+"/signing-secret", nil).Want(http.StatusOK)
	old.Join(hubtest.WithKeys(t, newKey)).InvokeAs(rate, "").Want(http.StatusOK)
	assert.Equal(t, hubtest.Credential, old.Endpoint.LastCall().Request.Header.Get("Authorization"))
}

func TestCallsAndNoticesAreSignedAsStandardWebhooks(t *testing.T) {
	h := start(t, hubtest.WithKeys(t, oldKey))
	verifier := func(reply *hubtest.Reply) *webhooks.Webhook {
		made, err := webhooks.NewWebhook(hubtest.Decode[api.SigningSecret](reply.Want(http.StatusOK)).Secret)
		require.NoError(t, err)
		return made
	}
	h.StoreCredential().Want(http.StatusOK)
	h.Put(acmePath, api.NamespaceChange{NotifyURL: new(h.Endpoint.URL + "/notices")}).Want(http.StatusOK)
	first := verifier(h.Get(acmePath + "/signing-secret"))
	h.Publish(hubtest.Manifest(rate))
	h.InvokeAs(rate, "").Want(http.StatusOK)
	h.Probe()
	h.Put(ratePath+"/state", `{"state": "deprecated", "reason": "old"}`).Want(http.StatusOK)
	hubtest.Eventually(t, "the notice arrives", func() bool { return len(h.Endpoint.Calls()) == 4 })
	for _, call := range h.Endpoint.Calls() {
		require.NoError(t, first.Verify(call.Body, call.Request.Header))
	}
	assert.Empty(t, h.Endpoint.LastCall().Request.Header.Get("Authorization"), "a notice carries no credential")

	rotated := verifier(h.Post(acmePath+"/signing-secret", nil))
	h.InvokeAs(rate, "").Want(http.StatusOK)
	call := h.Endpoint.LastCall()
	require.NoError(t, rotated.Verify(call.Body, call.Request.Header))
	require.Error(t, first.Verify(call.Body, call.Request.Header))
}
