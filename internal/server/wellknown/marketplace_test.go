package wellknown

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/format/skillfile"
)

func TestNoNameIsReservedOrAnothers(t *testing.T) {
	t.Parallel()
	parts := rapid.SampledFrom([]string{"claude", "anthropic", "cc-plugin", "official", "ai", "cl", "aude", "s", "-", "-", "_"})
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(parts, 1, 7).Draw(t, "parts"), "")
		require.NotRegexp(t, reservedName, marketplaceName(name))
		require.NotEqual(t, marketplaceName(name), marketplaceName(withoutReservedWords(name)))

		changed := withoutReservedWords(skillfile.ExportName(name))
		require.NotRegexp(t, reservedName, changed)
		require.Regexp(t, validName, changed)
		require.LessOrEqual(t, len(changed), maxName)
		require.NotEqual(t, changed, skillfile.ExportName(changed), "a skill that is named so gets another plugin")
	})
}

func TestAMarketplaceLosesDescriptionsBeforePlugins(t *testing.T) {
	t.Parallel()
	sizeOf := func(plugins []plugin) int {
		encoded, err := json.Marshal(plugins)
		require.NoError(t, err)
		return len(encoded) - len("[")
	}
	full := slices.Repeat([]plugin{{Name: "a", Description: strings.Repeat("<汇", 50)}}, 10)
	bare := slices.Repeat([]plugin{{Name: "a"}}, 10)
	for size, want := range map[int][]plugin{sizeOf(full): full, sizeOf(full) - 1: bare, sizeOf(bare): bare, sizeOf(bare) - 1: bare[:9]} {
		require.Equal(t, want, fitPlugins(slices.Clone(full), size), size)
	}
}
