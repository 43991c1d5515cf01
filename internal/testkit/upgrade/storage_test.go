package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/postgres"
)

func TestStorageFromBeforeQuotasIsCountedAndHasRoom(t *testing.T) {
	t.Parallel()
	url, _ := loadFixture(t, "testdata/schema-9")
	// 600 skills hold one file of 1 MiB.
	execute(t, connect(t, url), `
		INSERT INTO namespaces VALUES ('large', 'large', 'large', 'public', '', false, '{}', '');
		INSERT INTO skills (key, namespace_key, namespace, name, kind, renewed_at)
		SELECT 'large/s' || n, 'large', 'large', 's' || n, 'instructions', now() FROM generate_series(1, 600) n;
		WITH blob AS (
			INSERT INTO blobs SELECT encode(sha256(content), 'hex'), content FROM convert_to(repeat('x', 1 << 20), 'UTF8') content
			RETURNING sha256)
		INSERT INTO blob_holders SELECT sha256, id FROM blob, skills WHERE namespace_key = 'large'`)
	store, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	defer store.Close()

	used, quota, err := store.Storage(t.Context(), "large")
	require.NoError(t, err)
	assert.Equal(t, []any{int64(600 << 20), new(int64(1200 << 20))}, []any{used, quota})
	used, quota, err = store.Storage(t.Context(), "acme")
	require.NoError(t, err)
	assert.Positive(t, used)
	assert.Nil(t, quota)
}
