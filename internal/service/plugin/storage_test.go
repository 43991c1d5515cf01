package plugin_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestAStagedPluginCountsTowardsTheStorageQuota(t *testing.T) {
	w := start(t)
	w.stage(w.plugin("desk", "1.0.0", "reply"))
	storage, err := w.Client.Storage(t.Context(), "acme")
	require.NoError(t, err)
	require.Positive(t, storage.UsedBytes)
	w.Put("/v1/namespaces/acme/storage", api.StorageChange{QuotaBytes: storage.UsedBytes}).Want(http.StatusOK)

	send(w.Caller, "acme", w.plugin("desk", "1.0.1", "reply")).Refused(api.CodeTooLarge)
	assert.Contains(t, w.activate("desk", "1.0.0").Refused(api.CodeInvalidPlugin).Detail, "storage quota")
}
