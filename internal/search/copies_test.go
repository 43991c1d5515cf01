package search

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

// anyCatalogWithCopies publishes some skills again in the namespaces x and y.
func anyCatalogWithCopies() *rapid.Generator[[]skill] {
	return rapid.Custom(func(t *rapid.T) (skills []skill) {
		for i, s := range anyCatalog().Draw(t, "originals") {
			s.Content = Fingerprint{byte(i + 1)}
			skills = append(skills, s)
			for _, namespace := range []string{"x", "y"}[:rapid.IntRange(0, 2).Draw(t, "copies")] {
				twin := s
				twin.ID, twin.Signals = namespace+s.ID, anySkill().Draw(t, "signals").Signals
				skills = append(skills, twin)
			}
		}
		return skills
	})
}

func anyFilter(t *rapid.T) func(string) bool {
	rejected := rapid.SampledFrom([]byte("axz")).Draw(t, "rejected")
	return func(id string) bool { return id[0] != rejected }
}

func TestCollapsingLosesNoHitAndRepeatsNoContent(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		skills := anyCatalogWithCopies().Draw(t, "skills")
		x, content := indexOf(skills...), map[string]Fingerprint{}
		for _, s := range skills {
			content[s.ID] = s.Content
		}
		x.SetPrivate("ya", true)
		x.Delete(rapid.SampledFrom(skills).Draw(t, "deleted").ID)
		q := Query[string]{Text: anyRequest().Draw(t, "text"), Accept: anyFilter(t)}
		each := ids(x.Search(q))

		q.Collapse = true
		hits, listed, shown := x.Search(q), []string{}, map[Fingerprint]bool{}
		for _, hit := range hits {
			require.False(t, shown[content[hit.Value]], hit.Value)
			shown[content[hit.Value]], listed = true, append(append(listed, hit.Value), hit.Copies...)
			for _, id := range hit.Copies {
				require.Equal(t, content[hit.Value], content[id])
			}
		}
		require.ElementsMatch(t, each, listed)

		q.Limit = rapid.IntRange(1, 5).Draw(t, "limit")
		require.Equal(t, ids(hits[:min(len(hits), q.Limit)]), ids(x.Search(q)))
	})
}

func TestTheCopyThatIsNamedIsShown(t *testing.T) {
	t.Parallel()
	old, current, dead := live("a/rate", "Gives a rate"), live("b/rate", "Gives a rate"), live("c/rate", "Gives a rate")
	old.Content, current.Content, dead.Content = Fingerprint{1}, Fingerprint{1}, Fingerprint{1}
	old.Deprecated, dead.Zombie = true, true
	x := indexOf(old, current, dead)
	for text, want := range map[string][]string{
		"": {"b/rate"}, "rate": {"b/rate"}, "a/rate": {"a/rate"}, "c/rate": {"b/rate", "c/rate"},
	} {
		assert.ElementsMatch(t, want, ids(x.Search(Query[string]{Text: text, Collapse: true})), text)
	}
}

func TestAStandingAgreesWithItsSearch(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		skills := anyCatalogWithCopies().Draw(t, "skills")
		x := indexOf(skills...)
		x.SetPrivate("ya", true)
		q := Query[string]{
			Text: anyRequest().Draw(t, "text"), Accept: anyFilter(t), Collapse: rapid.Bool().Draw(t, "collapse"),
			MinScore: rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "min_score"),
		}
		all := x.Search(q)
		q.Limit = 3
		for _, s := range skills {
			standing, at := x.Standing(q, s.ID), slices.Index(ids(all), s.ID)
			require.Equal(t, at+1, standing.Rank)
			require.Equal(t, at >= 0 && at < q.Limit, standing.Outcome == api.WhyShown)
			require.Equal(t, namespaceOf(s.ID) == "ya", standing.Outcome == api.WhyNotFound)
			switch standing.Outcome {
			case api.WhyShown, api.WhyBelowLimit:
				require.InDelta(t, all[at].Score, standing.Score, 1e-12)
			case api.WhyLowScore:
				require.Less(t, standing.Score, q.MinScore)
			case api.WhyNoMatch:
				require.Empty(t, standing.Explanation.Matched)
			case api.WhyFiltered:
				require.False(t, q.Accept(s.ID))
			}
		}
	})
}
