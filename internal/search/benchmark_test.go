package search

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A babbler makes up text whose word frequencies follow Zipf's law, as those of
// real text do.
type babbler struct{ ranks *rand.Zipf }

func newBabbler(seed uint64) babbler {
	return babbler{rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.1, 8, 8000)}
}

func (b babbler) words(count int) string {
	var text strings.Builder
	for range count {
		for rank := b.ranks.Uint64() + 400; rank > 0; rank /= 20 {
			text.WriteByte("bcdfghjklmnpqrstvwxz"[rank%20])
			text.WriteByte('o')
		}
		text.WriteByte(' ')
	}
	return text.String()
}

func (b babbler) skills(count int) []skill {
	skills := make([]skill, count)
	for i := range skills {
		skills[i] = live(fmt.Sprintf("acme/%s%d", b.words(3), i), b.words(8))
		skills[i].Params = []string{b.words(8), b.words(8), b.words(8)}
	}
	return skills
}

// eachSize runs a benchmark on two catalogs, so that one run shows how it scales.
func eachSize(b *testing.B, run func(*testing.B, []skill, *Index[string])) {
	b.Helper()
	for _, size := range []int{4_000, 100_000} {
		b.Run(fmt.Sprintf("skills=%d", size), func(b *testing.B) {
			skills := newBabbler(1).skills(size)
			b.ReportAllocs()
			run(b, skills, indexOf(skills...))
		})
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, length := range []int{0, 3, 30} {
		b.Run(fmt.Sprintf("words=%d", length), func(b *testing.B) {
			queries, babbler := make([]string, 256), newBabbler(2)
			for i := range queries {
				queries[i] = babbler.words(length)
			}
			eachSize(b, func(b *testing.B, _ []skill, x *Index[string]) {
				b.Helper()
				for i := 0; b.Loop(); i++ {
					x.Search(Query[string]{Text: queries[i%len(queries)], Limit: 10})
				}
			})
		})
	}
}

// BenchmarkPrivateSearch spreads the skills over 100 private namespaces, in two groups.
func BenchmarkPrivateSearch(b *testing.B) {
	x, babbler := NewIndex[string](), newBabbler(1)
	for i, s := range babbler.skills(100_000) {
		namespace := fmt.Sprintf("group%d.team%d", i%2, i%100)
		s.ID = namespace + "/" + s.Name
		x.SetPrivate(namespace, true)
		x.Put(Analyze(s.Document), s.ID, s.Signals)
	}
	queries := make([]string, 256)
	for i := range queries {
		queries[i] = babbler.words(30)
	}
	for _, pattern := range []string{"*", "group0.*", "group0.team0"} {
		b.Run(pattern, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				x.Search(Query[string]{Text: queries[i%len(queries)], Limit: 10, Private: []string{pattern}})
			}
		})
	}
}

func BenchmarkAnalyzeAndReplace(b *testing.B) {
	eachSize(b, func(b *testing.B, skills []skill, x *Index[string]) {
		b.Helper()
		for i := 0; b.Loop(); i++ {
			s := &skills[i%len(skills)]
			x.Put(Analyze(s.Document), s.ID, s.Signals)
		}
	})
}

func BenchmarkExplainLongestQuery(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	chinese := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = '一' + random.Int32N(3000)
		}
		return string(text)
	}
	skills := make([]skill, 4000)
	for i := range skills {
		skills[i] = live(fmt.Sprint("acme/skill", i), chinese(40))
		skills[i].Negatives = []string{chinese(8)}
	}
	x, query := indexOf(skills...), Query[string]{Text: chinese(4096), Limit: 100, Explain: true}
	for b.Loop() {
		x.Search(query)
	}
}
