package wellknown

import (
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestClipKeepsAllThatJavaScriptCountsAsShortEnough(t *testing.T) {
	t.Parallel()
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.StringOfN(rapid.RuneFrom([]rune("a汇😀")), 1, 5, -1).Draw(t, "part"), rapid.IntRange(1, 1100).Draw(t, "times"))
		clipped := truncate(text)
		require.True(t, strings.HasPrefix(text, clipped) && utf8.ValidString(clipped))
		require.LessOrEqual(t, units(clipped), maxDescription)
		require.GreaterOrEqual(t, units(clipped), min(units(text), maxDescription-1))
	})
}
