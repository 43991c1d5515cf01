package hubtest

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/secrets"
)

// Credential is the header value that StoreCredential stores.
const Credential = "Bearer open-sesame" //nolint:gosec // it opens nothing

// HiddenText is in Unicode tag characters, which the scan takes for a severe finding.
const HiddenText = "\U000E0068\U000E0069\U000E0020\U000E0074\U000E0068\U000E0065\U000E0072\U000E0065"

// WithKeys gives a replica the keys that encrypt its secrets, separated by commas.
func WithKeys(t testing.TB, text string) Option {
	t.Helper()
	keys, err := secrets.ParseKeys(text)
	require.NoError(t, err)
	return func(c *hub.Config) { c.SecretKeys = keys }
}

// StoreCredential makes the namespace "acme", and stores Credential there for h.Endpoint.
func (h *Hub) StoreCredential() *Reply {
	h.Put("/v1/namespaces/acme", "{}")
	return h.Put("/v1/namespaces/acme/credentials", api.CredentialRequest{Origin: h.Endpoint.URL + "/", Value: Credential + "\n"})
}

// PublishVersions publishes Manifest for each version of "namespace/name".
func (c *Caller) PublishVersions(id string, versions ...string) {
	for _, version := range versions {
		c.Publish(Manifest(id + "@" + version))
	}
}

// InvokeAs calls a skill that Manifest describes, for an end user.
func (c *Caller) InvokeAs(id, user string) *Reply {
	request := api.GatewayRequest{Params: json.RawMessage(`{"text": "hi"}`), Context: map[string]any{"user_id": user}}
	return c.Post("/v1/skills/"+id+"/invoke", request)
}

// AuditActions returns the actions in the audit log that match a query string, newest first.
func (c *Caller) AuditActions(filter string) (actions []string) {
	for _, entry := range Items[api.AuditEntry](c, "/v1/audit?"+filter) {
		actions = append(actions, entry.Action)
	}
	return actions
}

// Scrape returns the text of /metrics.
func (h *Hub) Scrape() string { return string(h.Anonymous().Get("/metrics").Want(http.StatusOK).Body) }

// Probe advances the clock until every endpoint is due, and probes them.
func (h *Hub) Probe() {
	h.t.Helper()
	// A probe skips a skill whose calls are being written. Reading the log writes them now.
	h.Get("/v1/calls").Want(http.StatusOK)
	h.Clock.Advance(2 * time.Hour)
	require.NoError(h.t, h.Replica.API.Lifecycle.Probe(h.t.Context(), time.Hour))
}

// LastCall returns the latest call. There must be one.
func (e *Endpoint) LastCall() Call {
	calls := e.Calls()
	return calls[len(calls)-1]
}
