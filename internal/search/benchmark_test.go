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

func BenchmarkAnalyzeAndReplace(b *testing.B) {
	eachSize(b, func(b *testing.B, skills []skill, x *Index[string]) {
		b.Helper()
		for i := 0; b.Loop(); i++ {
			s := &skills[i%len(skills)]
			x.Put(Analyze(s.Document), s.ID, s.Signals)
		}
	})
}
