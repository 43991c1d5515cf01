package page

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestPagesGiveEachItemOnceThoughSentOnesAreDeleted(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		items := map[string]string{}
		for _, key := range rapid.SliceOf(rapid.StringMatching(`[a-c:/]{1,3}`)).Draw(t, "keys") {
			items[key] = key
		}
		want, request := slices.Sorted(maps.Keys(items)), Request{Limit: new(rapid.IntRange(1, 4).Draw(t, "limit"))}
		var got []string
		for {
			page, err := Of(request, "list", items)
			require.NoError(t, err)
			if got = append(got, page.Items...); page.NextCursor == nil {
				break
			}
			require.Len(t, page.Items, *request.Limit)
			require.Less(t, len(got), len(want))
			delete(items, page.Items[0])
			request.Cursor = *page.NextCursor
		}
		require.Equal(t, want, got)
	})
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	other, err := Of(Request{Limit: new(1)}, "other", map[string]int{"a": 1, "b": 2})
	require.NoError(t, err)
	for _, request := range []Request{{Limit: new(0)}, {Limit: new(201)}, {Cursor: "%"}, {Cursor: *other.NextCursor}} {
		_, err := request.Open("list")
		assert.Error(t, err, request)
	}
}
