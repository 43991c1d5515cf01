package search

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRepeatingWordsBuysNoRank(t *testing.T) {
	t.Parallel()
	for words, description := range map[string]string{"convert currency": "Converts currency for travellers", "货币换算": "旅行用的货币换算"} {
		plain := live("acme/fx", description)
		query := Query[string]{Text: words}
		want := indexOf(plain).Search(query)
		require.Len(t, want, 1)

		often := strings.Repeat(" "+words, 20)
		everywhere := plain
		for _, field := range []string{"description", "title", "category", "usage", "tag", "keyword", "intent", "example", "param", "enum"} {
			stuffed := plain
			for range 100 {
				stuffed.set(t, field, description+often)
				everywhere.set(t, field, description+often)
			}
			assert.Equal(t, want, indexOf(stuffed).Search(query), field)
		}
		assert.Equal(t, want, indexOf(everywhere).Search(query))

		once, hundred := live("acme/fx", ""), live("acme/fx", "")
		once.Intents, hundred.Intents = []string{words}, slices.Repeat([]string{words}, 100)
		assert.Equal(t, indexOf(once).Search(query), indexOf(hundred).Search(query))
	}
}
