package search

import (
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
