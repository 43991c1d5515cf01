package tooldef

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestANameLeadsBackToItsSkillOrHasAHash(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := skill.ID{
			Namespace: rapid.StringMatching(`[a1_-]{1,20}(\.[a1_-]{1,20})?`).Draw(t, "namespace"),
			Name:      rapid.StringMatching(`[a1_-]{1,64}`).Draw(t, "name"),
		}
		name := Name(id)
		if parsed, plain := ParseName(name); plain {
			require.Equal(t, id.Key(), parsed.Key())
		} else {
			require.Regexp(t, `-[0-9a-f]{10}$`, name)
		}
		require.Contains(t, Spellings(NameIn(api.FormatGemini, id)), name)
	})
}
