package search

import (
	"maps"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/domain/access"
)

// The reference index is all public, so this also shows that private skills rank as public ones do.
func TestResultsAreThoseOfAnIndexWithoutTheHiddenSkills(t *testing.T) {
	t.Parallel()
	embed := func(text string) [][]float32 {
		return newModel(0.4).embed(xxhash.Sum64String(text) % 5)
	}
	put := func(x *Index[string], s skill) {
		x.Put(Analyze(s.Document), s.ID, s.Signals)
		if s.Description != "" {
			x.SetVectors(s.ID, embed(s.Description))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		anyNamespace := rapid.SampledFrom([]string{"a", "a.mail", "a_b", "b", "c"})
		anyPatterns := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a.*", "a.mail", "A-b", "b", "c.*", "other", "*"}), 0, 2)
		x, held, private := NewIndex[string](), map[string]skill{}, map[string]bool{}
		add := func(t *rapid.T) {
			s := anySkill().Draw(t, "skill")
			s.ID = anyNamespace.Draw(t, "namespace") + "/" + s.Name
			s.Title = rapid.SampledFrom([]string{"", "reports", "dailies"}).Draw(t, "another form of a word")
			put(x, s)
			held[s.ID] = s
		}
		for range 8 {
			add(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"put": add,
			"delete": func(t *rapid.T) {
				id := anyNamespace.Draw(t, "namespace") + "/" + anyWord().Draw(t, "name")
				x.Delete(id)
				delete(held, id)
			},
			"set visibility": func(t *rapid.T) {
				name := anyNamespace.Draw(t, "namespace")
				private[name] = !private[name]
				x.SetPrivate(name, private[name])
			},
			"": func(t *rapid.T) {
				patterns, visible := access.Patterns(anyPatterns.Draw(t, "patterns")), NewIndex[string]()
				for _, id := range slices.Sorted(maps.Keys(held)) {
					if name := namespaceOf(id); !private[name] || patterns.Match(name) {
						put(visible, held[id])
					}
				}
				query := Query[string]{Text: anyRequest().Draw(t, "query"), Limit: rapid.IntRange(0, 4).Draw(t, "limit"), Explain: true}
				if rapid.Bool().Draw(t, "hybrid") {
					query.Vectors = embed(query.Text)
				}
				want := visible.Search(query)
				query.Private = patterns
				require.Equal(t, want, x.Search(query))
				require.Equal(t, visible.LacksVectors(nil), x.LacksVectors(patterns))
			},
		})
	})
}
