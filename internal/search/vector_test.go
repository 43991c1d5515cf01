package search

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDotMatchesThePortableLoop(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		size := vectorBlock * rapid.IntRange(0, 12).Draw(t, "blocks")
		components := rapid.SliceOfN(rapid.Int8(), size, size)
		a, b := components.Draw(t, "a"), components.Draw(t, "b")
		require.Equal(t, portableDot(a, b), dot(a, b))
	})
}
