package secrets_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

func rekey(h *hubtest.Hub) api.Rekey {
	return hubtest.Decode[api.Rekey](h.Post("/v1/admin/rekey", nil).Want(http.StatusOK))
}

func TestRekeyLetsTheOldKeyGo(t *testing.T) {
	plain := start(t)
	plain.Put("/v1/namespaces/from-before-keys", "{}")
	plain.Post("/v1/admin/rekey", nil).Refused(api.CodeConflict)
	old := plain.Join(hubtest.WithKeys(t, oldKey))
	old.StoreCredential().Want(http.StatusOK)
	old.Publish(hubtest.Manifest(rate))
	secretOf := func(h *hubtest.Hub, namespace string) string {
		return string(h.Get("/v1/namespaces/" + namespace + "/signing-secret").Want(http.StatusOK).Body)
	}
	stored := func(h *hubtest.Hub) []any {
		return []any{secretOf(h, "acme"), secretOf(h, "from-before-keys"), hubtest.Items[api.Credential](h.Caller, acmePath+"/credentials")}
	}
	before := stored(old)

	both := old.Join(hubtest.WithKeys(t, newKey+","+oldKey))
	assert.Equal(t, api.Rekey{Reencrypted: 3, Unreadable: []api.StoredSecret{}}, rekey(both))
	assert.Equal(t, api.Rekey{Unchanged: 3, Unreadable: []api.StoredSecret{}}, rekey(both))
	assert.Len(t, both.AuditActions("action=rekey"), 2)

	fresh := both.Join(hubtest.WithKeys(t, newKey))
	assert.Equal(t, before, stored(fresh))
	fresh.InvokeAs(rate, "ann").Want(http.StatusOK)
	assert.Equal(t, hubtest.Credential, fresh.Endpoint.LastCall().Request.Header.Get("Authorization"))
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	stale := both.Join(hubtest.WithKeys(t, oldKey), func(c *hub.Config) { c.Logger = slog.New(slog.NewTextHandler(log, nil)) })
	stale.Get("/v1/namespaces/from-before-keys/signing-secret").Refused(api.CodeUnavailable)
	logged, err := os.ReadFile(log.Name())
	require.NoError(t, err)
	assert.Regexp(t, "cannot be decrypted.* secrets=3", string(logged))
}

func TestRekeyLeavesWhatItCannotRead(t *testing.T) {
	old := start(t, hubtest.WithKeys(t, oldKey))
	old.StoreCredential().Want(http.StatusOK)
	report := rekey(old.Join(hubtest.WithKeys(t, newKey)))
	assert.Equal(t, api.Rekey{Unreadable: []api.StoredSecret{{Namespace: "acme"}, {Namespace: "acme", Origin: old.Endpoint.URL}}}, report)
	assert.Equal(t, 2, rekey(old).Unchanged)
}

func TestRekeyUndoesNoWriteThatRacesIt(t *testing.T) {
	forward := start(t, hubtest.WithKeys(t, newKey+","+oldKey))
	backward := forward.Join(hubtest.WithKeys(t, oldKey+","+newKey))
	backward.Put(acmePath, "{}")
	for round := range 10 {
		origin := fmt.Sprintf("http://127.0.0.1:%d", 1000+round)
		backward.Put(acmePath+"/credentials", api.CredentialRequest{Origin: origin, Value: "v"}).Want(http.StatusOK)
		var racing sync.WaitGroup
		racing.Go(func() {
			_, err := forward.Client.Rekey(t.Context())
			assert.NoError(t, err)
		})
		assert.NoError(t, backward.Client.DeleteCredential(t.Context(), "acme", origin))
		racing.Wait()
		report := rekey(forward)
		require.Equal(t, 1, report.Reencrypted+report.Unchanged, "only the signing secret is left")
	}
}
