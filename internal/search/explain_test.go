package search

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

func TestExplanationTellsWhatMatched(t *testing.T) {
	t.Parallel()
	fx := live("acme/exchange-rate", "Gives the rate of a currency")
	x := indexOf(fx, live("secret/plan", "Lists the yachts"))
	hits := x.Search(Query[string]{Text: "exchnage rates for yachs", Explain: true, Accept: func(id string) bool { return id == fx.ID }})
	require.Len(t, hits, 1)
	got := hits[0].Explanation
	require.Len(t, got.Matched, 2)
	assert.Equal(t, "rates", got.Matched[0].Word)
	assert.Equal(t, []string{"name", "description"}, got.Matched[0].Fields)
	assert.InDelta(t, 1, got.Matched[0].Weight+got.Matched[1].Weight, 1e-9)
	assert.Equal(t, []string{"yachs"}, got.Missed)
	assert.Equal(t, []api.Correction{{Typed: "exchnage", ReadAs: "exchange"}}, got.Corrections)
	assert.InDelta(t, got.Relevance, got.Words, 1e-9)
	assert.Nil(t, got.Meaning)
}

func TestExplanationListsOnlyTheFirstWords(t *testing.T) {
	t.Parallel()
	var numbers []string
	for i := range 200 {
		numbers = append(numbers, strconv.Itoa(i))
	}
	x := indexOf(live("acme/count", strings.Join(numbers[:100], " ")))
	got := x.Search(Query[string]{Text: strings.Join(numbers, " ") + " count", Explain: true})[0].Explanation
	require.Len(t, got.Matched, maxExplainedWords)
	assert.Equal(t, "count", got.Matched[0].Word)
	assert.Equal(t, numbers[100:100+maxExplainedWords], got.Missed)
	assert.True(t, got.Truncated)
	assert.False(t, x.Search(Query[string]{Text: strings.Join(numbers[68:132], " "), Explain: true})[0].Explanation.Truncated)
}

func TestExplanationMultipliesOutToTheScore(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		x := indexOf(anyCatalog().Draw(t, "catalog")...)
		for _, hit := range x.Search(Query[string]{Text: anyRequest().Draw(t, "query"), Explain: true}) {
			product := hit.Explanation.Relevance
			for _, factor := range hit.Explanation.Factors {
				product *= factor.Value
			}
			require.InDelta(t, hit.Score, product, 1e-9)
		}
	})
}
