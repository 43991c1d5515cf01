package postgres

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/pgtest"
	"skillshub/migrations"
)

func TestReleasedMigrationsAreNeverEdited(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"00002_registry.sql":   "405b88560f83a04084add7c244f596562189baf0402e33f9c047283d17deb53c",
		"00003_embeddings.sql": "14850d6abe1624ff46cf1b8bc5ba84c50117d81baafa8b70fd9c06f7b3ee0ddd",
		"00004_gateway.sql":    "29e9e48f6319caef25c62c2fe0f8b61019a9e87308ce61afc4a64faf0b25649d",
		"00005_packages.sql":   "e41d1b591dd4b24e03bba44baca96e00781ade1340d93fb841c3d2caca2f169f",
		"00006_hooks.sql":      "7b479d1c8598f9c95261ae0b8d71773b47351445a29162b1be0e5b9130ba28aa",
		"00007_schedules.sql":  "25d301e23dc7cde25f54676ed1663d29e5df8271130592a925dc8c9ee594b61e",
		"00008_plugins.sql":    "123d3a56786ae165299cf4b6f82f8747a1041b1e3999e933a5daf638cd491e47",
		"00009_history.sql":    "209bcef8838dd049cc889177e1640202a60d61c2f634a97cf89c1ded47f180dc",
	} {
		content, err := migrations.Files.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprintf("%x", sha256.Sum256(content)), "%s has run on people's databases: add a step instead", name)
	}
}

func TestPoolerSettingMustBeTrueOrFalse(t *testing.T) {
	t.Parallel()
	_, err := Open(t.Context(), pgtest.Database(t)+"&pgbouncer=transaction")
	require.EqualError(t, err, `the database URL has pgbouncer="transaction": write true or false`)
}
