package access

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

func TestMatch(t *testing.T) {
	t.Parallel()
	for namespace, want := range map[string]bool{
		"finance": true, "finance.tax.eu": true, "finances": false, "fin": false, "My_Team": true, "my-team.a": false, "": false,
	} {
		assert.Equal(t, want, Patterns{"finance.*", "my-team"}.Match(namespace), namespace)
	}
	assert.Len(t, Patterns{"*", "a.*", "a.b", "a*", "*.a", ".*", ""}.Check("/namespaces"), 4)
}

func TestCoverMeansMatchingAllThatTheOtherMatches(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`\*|[ab](\.[ab])?(\.\*)?`)
		outer, inner := Patterns(rapid.SliceOfN(pattern, 0, 3).Draw(t, "outer")), pattern.Draw(t, "inner")
		want := true
		for _, root := range []string{"a", "b", "z", "a.a", "a.b", "b.a", "b.b"} {
			for _, namespace := range []string{root, root + ".z"} {
				want = want && (!matches(inner, namespace) || outer.Match(namespace))
			}
		}
		require.Equal(t, want, outer.Cover(inner))
	})
}

func TestCaller(t *testing.T) {
	t.Parallel()
	admin := Caller{Scopes: []api.Scope{api.ScopeAdmin}, Namespaces: Patterns{"a.*"}}
	assert.NoError(t, admin.RequireIn(api.ScopePublish, "a.b"))
	assert.ErrorContains(t, admin.RequireIn(api.ScopePublish, "b"), `covers "b"`)
	assert.ErrorContains(t, admin.RequireHubAdmin(), "whole hub")
	assert.NoError(t, System("sweeper").RequireHubAdmin())
	assert.ErrorContains(t, Anonymous("::1").Require(api.ScopeRead), "needs a token")
	assert.True(t, admin.Sees(&api.Namespace{Name: "a", Visibility: api.Private}))
	assert.False(t, admin.Sees(&api.Namespace{Name: "b", Visibility: api.Private}))
}
