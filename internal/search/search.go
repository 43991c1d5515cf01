package search

import (
	"math"
	"strings"
	"sync"

	"skillshub/api"
)

// A Query asks an index for its best documents.
type Query[T any] struct {
	Text     string // blank to browse
	Limit    int    // 0 for every hit
	MinScore float64
	// Accept filters documents before the limit; nil accepts all. It is asked
	// only about contenders, under the index's lock, and must not use the index.
	Accept func(T) bool
	// Vectors has a unit vector for each of QueryPassages(Text); nil ranks by words alone.
	Vectors [][]float32
	Explain bool
}

// A Hit is a document's value, with its score from 0 to 1.
type Hit[T any] struct {
	Value       T
	Score       float64
	Explanation *api.Explanation // when the query asks
}

func (q *Query[T]) accepts(r *record[T]) bool { return q.Accept == nil || q.Accept(r.value) }

var requests = sync.Pool{New: func() any { return new(request) }}

// Search gives the best hits first. Blank text browses: live skills come before
// zombies, then by health and by ID, and the score is the health.
func (x *Index[T]) Search(q Query[T]) []Hit[T] {
	if q.Limit <= 0 {
		q.Limit = math.MaxInt
	}
	if strings.TrimSpace(q.Text) == "" {
		x.mu.RLock()
		defer x.mu.RUnlock()
		return x.hits(x.browse(&q))
	}

	r := requests.Get().(*request)
	defer requests.Put(r)
	r.analyze(q.Text)

	x.mu.RLock()
	defer x.mu.RUnlock()
	if len(x.slots) == 0 {
		return nil
	}
	x.gather(r)
	return x.hits(x.rank(&q, r.evidence))
}

func (x *Index[T]) browse(q *Query[T]) []contender {
	best := podium{places: q.Limit}
	for s := range x.records {
		r := &x.records[s]
		if r.entries == nil || r.standing.Health < q.MinScore {
			continue
		}
		c := contender{score: r.standing.Health, zombie: r.standing.Zombie, id: r.id, slot: slot(s)}
		if !c.zombie {
			c.precedence = 1
		}
		if best.admits(c) && q.accepts(r) {
			best.add(c)
		}
	}
	return best.ranked()
}

// rank picks the winners. Most documents fall below a bar that rises as the
// podium fills, and cost one comparison of integers.
func (x *Index[T]) rank(q *Query[T], bySlot []evidence) []contender {
	best, zombies := podium{places: q.Limit}, podium{places: q.Limit}
	bar := evidenceFor(q.MinScore)
	for s := nextReaching(bar, bySlot, 0); s < len(bySlot); s = nextReaching(bar, bySlot, s+1) {
		r := &x.records[s]
		c := r.contender(slot(s), bySlot[s])
		if c.score < q.MinScore || !best.admits(c) {
			continue
		}
		if c.zombie {
			if zombies.admits(c) && q.accepts(r) {
				zombies.add(c)
			}
		} else if q.accepts(r) {
			best.add(c)
			bar = max(bar, evidenceFor(best.scoreToMatch()))
		}
	}

	for _, c := range x.demote(q, zombies.ranked(), bySlot) {
		if c.score >= q.MinScore && best.admits(c) {
			best.add(c)
		}
	}
	return best.ranked()
}

// nextReaching gives the first slot from start on that reaches the bar, or the
// number of slots.
func nextReaching(bar evidence, bySlot []evidence, start int) int {
	for i, e := range bySlot[start:] {
		if e >= bar {
			return start + i
		}
	}
	return len(bySlot)
}

func (r *record[T]) contender(s slot, e evidence) contender {
	c := contender{score: e.relevance() * r.standing.Health, zombie: r.standing.Zombie, id: r.id, slot: s}
	if !c.zombie {
		c.precedence = uint32(e & nameBits)
	}
	return c
}

func (x *Index[T]) hits(ranked []contender) []Hit[T] {
	hits := make([]Hit[T], len(ranked))
	for i, c := range ranked {
		hits[i] = Hit[T]{Value: x.records[c.slot].value, Score: c.score}
	}
	return hits
}
