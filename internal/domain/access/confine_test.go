package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/domain/access"
)

func TestAConfinedCallerReachesWhatIsInBothSets(t *testing.T) {
	t.Parallel()
	patterns := rapid.SliceOfN(rapid.SampledFrom([]string{"*", "a", "a.*", "a.b", "a.b.*", "A.c", "ab", "b.*"}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		own, limit := access.Patterns(patterns.Draw(t, "own")), access.Patterns(patterns.Draw(t, "limit"))
		confined := access.Caller{Namespaces: own}.ConfineTo(limit)
		for _, name := range []string{"a", "a.b", "a.b.c", "a.c", "a.d", "ab", "b", "b.a", "z"} {
			require.Equal(t, own.Match(name) && limit.Match(name), confined.Namespaces.Match(name), name)
			require.True(t, confined.Confined || confined.Namespaces.Match(name) == own.Match(name), name)
		}
	})
}
