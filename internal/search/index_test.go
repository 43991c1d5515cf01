package search

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestHistoryLeavesNoTrace(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		x, held := NewIndex[string](), map[string]skill{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				s := anySkill().Draw(t, "skill")
				x.Put(Analyze(s.Document), s.ID, s.Signals)
				held[s.ID] = s
			},
			"update": func(t *rapid.T) {
				s := anySkill().Draw(t, "skill")
				x.Update(s.ID, s.ID, s.Signals)
				if old, ok := held[s.ID]; ok {
					held[s.ID] = skill{old.Document, s.Signals}
				}
			},
			"delete": func(t *rapid.T) {
				id := anySkill().Draw(t, "skill").ID
				x.Delete(id)
				delete(held, id)
			},
			"": func(t *rapid.T) {
				fresh := indexOf(slices.SortedFunc(maps.Values(held), func(a, b skill) int { return strings.Compare(a.ID, b.ID) })...)
				query := Query[string]{Text: anyRequest().Draw(t, "query"), Limit: rapid.IntRange(0, 4).Draw(t, "limit")}
				require.Equal(t, fresh.Search(query), x.Search(query))
				require.Len(t, x.postings, len(fresh.postings))
				require.ElementsMatch(t, slices.Collect(maps.Keys(fresh.vocabulary.words)), slices.Collect(maps.Keys(x.vocabulary.words)))
			},
		})
	})
}

func TestDeletesGiveMemoryBack(t *testing.T) {
	t.Parallel()
	skills := alike(500)
	x := indexOf(skills...)
	for _, s := range skills[1:] {
		x.Delete(s.ID)
	}
	assert.Len(t, x.postings, len(indexOf(skills[0]).postings))
	for _, postings := range x.postings {
		assert.Less(t, cap(postings.all), 16)
	}

	for _, s := range skills {
		x.Put(Analyze(s.Document), s.ID, s.Signals)
	}
	assert.Len(t, x.records, len(skills))
}

func TestSearchesSeeAReplacedSkillExactlyOnce(t *testing.T) {
	t.Parallel()
	skills := alike(20)
	x := indexOf(skills...)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for i := range 300 {
				s := skills[i%len(skills)]
				x.Put(Analyze(s.Document), s.ID, s.Signals)
				x.Update(s.ID, s.ID, Signals{Health: 0.5})
			}
		})
		wg.Go(func() {
			for range 300 {
				assert.Len(t, x.Search(Query[string]{Text: "ledger"}), len(skills))
			}
		})
	}
	wg.Wait()
}
