package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/postgres"
)

func TestOldTokensGetTheirCreatorsFromTheAuditLog(t *testing.T) {
	t.Parallel()
	url, _ := loadFixture(t, "testdata/schema-9")
	// The token in the middle has been revoked.
	execute(t, connect(t, url), `
		INSERT INTO tokens VALUES ('tok_last', sha256('last'), 'last', '{read}', '{}', now(), NULL);
		INSERT INTO audit (at, actor, actor_name, action, namespace, namespace_key, skill, skill_key, version, detail)
		VALUES (now(), 'oidc:staff:ann', '', 'token_create', '', '', '', '', '', '{"id": "tok_middle"}'),
		       (now(), 'tok_middle', '', 'token_create', '', '', '', '', '', '{"id": "tok_last"}')`)
	store, err := postgres.Open(t.Context(), url)
	require.NoError(t, err)
	defer store.Close()
	tokens, err := store.Tokens(t.Context(), nil)
	require.NoError(t, err)
	require.Greater(t, len(tokens), 2)
	for _, token := range tokens {
		want, special := map[string][]string{"admin": {}, "tok_last": {"tok_middle", "oidc:staff:ann"}}[token.ID]
		if !special {
			want = []string{"admin"}
		}
		assert.Equal(t, want, token.Creators, token.ID)
	}
}
