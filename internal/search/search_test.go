package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func alike(count int) []skill {
	skills := make([]skill, count)
	for i := range skills {
		skills[i] = live(fmt.Sprintf("acme/sales-report-%d", i), "Builds sales report 7 from the ledger")
	}
	return skills
}

func TestOwnNameIsFirstAmongAThousandAlike(t *testing.T) {
	t.Parallel()
	x := NewIndex[string]()
	for _, s := range append(alike(1000), live("zeta/sales-report", "")) {
		x.Put(Analyze(s.Document), s.ID, s.Signals)
		require.Equal(t, []Hit[string]{{Value: s.ID, Score: 1}}, x.Search(Query[string]{Text: s.Name, Limit: 1}))
	}
}

func TestOnlyContendersAreFiltered(t *testing.T) {
	t.Parallel()
	x := indexOf(append([]skill{live("acme/ledger-audit", "Checks the ledger")}, alike(1000)...)...)
	asked := 0
	hits := x.Search(Query[string]{Text: "ledger", Limit: 1, Accept: func(string) bool { asked++; return true }})
	assert.Equal(t, []string{"acme/ledger-audit"}, ids(hits))
	assert.Equal(t, strongMatchRank, asked)
}

func TestOneThresholdTellsAFitFromAStrayWord(t *testing.T) {
	t.Parallel()
	for _, others := range []int{0, 1000} {
		x := indexOf(append(alike(others), live("acme/exchange-rate", "Gives the exchange rate between two currencies"))...)
		for query, want := range map[string]int{
			"exchange":                      1,
			"currency exchange rate":        1,
			"exchange rate of euros to yen": 1,
			"book two seats on a night train from Oslo to Bergen": 0,
		} {
			require.Len(t, x.Search(Query[string]{Text: query}), 1, query)
			assert.Len(t, x.Search(Query[string]{Text: query, MinScore: 0.4}), want, "%q among %d", query, others)
		}
	}
}

func TestScoreIsScaledByHealth(t *testing.T) {
	t.Parallel()
	x := indexOf(live("acme/ledger", "Records payments"))
	query := Query[string]{Text: "payments"}
	healthy := x.Search(query)[0].Score
	x.Update("acme/ledger", "updated", Signals{Health: 0.5})
	assert.Equal(t, []Hit[string]{{Value: "updated", Score: healthy / 2}}, x.Search(query))
}

func TestRejectedSkillDoesNotDemoteAZombie(t *testing.T) {
	t.Parallel()
	zombie, private := live("acme/old", "Converts currency"), live("secret/new", "Converts currency")
	zombie.Zombie, private.Health = true, 0.1
	x := indexOf(zombie, private)
	query := Query[string]{Text: "convert currency", MinScore: 0.3}
	assert.Empty(t, x.Search(query))
	query.Accept = func(id string) bool { return id != private.ID }
	assert.Equal(t, []string{zombie.ID}, ids(x.Search(query)))
}

func TestLongestQueryDoesNotPassForAName(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range rune(4096) {
		text.WriteRune('一' + i)
	}
	hits := indexOf(live("acme/all", strings.Repeat(text.String(), 4))).Search(Query[string]{Text: text.String()})
	require.Len(t, hits, 1)
	assert.Greater(t, hits[0].Score, 0.5)
	assert.Less(t, hits[0].Score, 1.0)
}

func TestLimitAndThresholdOnlyCutTheFullRanking(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		x := indexOf(anyCatalog().Draw(t, "catalog")...)
		query := Query[string]{Text: anyRequest().Draw(t, "query"), Accept: func(id string) bool { return id[0] != 'c' }}
		want := x.Search(query)
		for i, hit := range want {
			require.LessOrEqual(t, hit.Score, want[max(0, i-1)].Score)
			require.True(t, query.Accept(hit.Value) && hit.Score > 0 && hit.Score <= 1, hit)
		}

		query.Limit = rapid.IntRange(1, 6).Draw(t, "limit")
		if len(want) > 0 && rapid.Bool().Draw(t, "threshold") {
			query.MinScore = rapid.SampledFrom(want).Draw(t, "lowest").Score
		}
		want = slices.DeleteFunc(want, func(hit Hit[string]) bool { return hit.Score < query.MinScore })
		require.Equal(t, want[:min(len(want), query.Limit)], x.Search(query))
	})
}

func TestNegativeTextNeverRaisesASkill(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		skills, query := anyCatalog().Draw(t, "catalog"), Query[string]{Text: anyRequest().Draw(t, "query")}
		score := func() float64 {
			for _, hit := range indexOf(skills...).Search(query) {
				if hit.Value == skills[0].ID {
					return hit.Score
				}
			}
			return 0
		}
		skills[0].Negatives = nil
		before := score()
		skills[0].Negatives = []string{query.Text, anyText().Draw(t, "negative")}
		require.LessOrEqual(t, score(), before)
	})
}

func TestAnyTextIsAQuery(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "text")
		hits := indexOf(live("acme/echo", text)).Search(Query[string]{Text: "echo " + text})
		require.Equal(t, []string{"acme/echo"}, ids(hits))
	})
}
