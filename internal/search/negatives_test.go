package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyANearerNegativeLowersASkill(t *testing.T) {
	t.Parallel()
	plain := live("acme/flights", "Searches flights between two airports")
	wary := plain
	wary.Negatives = []string{"book a flight", "change the seat or the meal on a paid ticket"}
	for text, factor := range map[string]float64{
		"book a flight to Oslo": negativeFactor,
		"flight":                1,
		"search flights between airports to book later": 1,
		"flight to Oslo with a vegan meal":              1,
	} {
		query := Query[string]{Text: text}
		assert.InDelta(t, factor*indexOf(plain).Search(query)[0].Score, indexOf(wary).Search(query)[0].Score, 1e-9, text)
	}
}

func TestRejectedSkillDropsNoTwin(t *testing.T) {
	t.Parallel()
	weekly, monthly := live("secret/weekly", "Builds the sales report"), live("acme/monthly", "Builds the sales report")
	weekly.Keywords, monthly.Keywords = []string{"weekly"}, []string{"monthly"}
	x := indexOf(weekly, monthly)
	query := Query[string]{Text: "weekly sales report"}
	assert.Equal(t, []string{weekly.ID}, ids(x.Search(query)))
	query.Accept = func(id string) bool { return id != weekly.ID }
	assert.Equal(t, []string{monthly.ID}, ids(x.Search(query)))
}
