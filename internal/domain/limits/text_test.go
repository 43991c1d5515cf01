package limits_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/domain/limits"
)

func TestCutKeepsAValidStartWithinTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, limit := rapid.StringN(0, 200, -1).Draw(t, "text"), rapid.IntRange(30, 100).Draw(t, "limit")
		cut := limits.Cut(text, limit)
		start, _, noted := strings.Cut(cut, "… [cut")
		require.Equal(t, len(text) > limit, noted)
		require.LessOrEqual(t, len(cut), limit)
		require.True(t, utf8.ValidString(cut) && strings.HasPrefix(text, start))
		require.Equal(t, cut, limits.Cut(cut, limit))
	})
}
