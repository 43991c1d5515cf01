package search

import (
	"math"

	"github.com/google/btree"
)

// newBrowseOrder orders live skills before zombies, and each by health and then ID.
func newBrowseOrder() *btree.BTreeG[candidate] {
	const degree = 16
	return btree.NewG(degree, func(a, b candidate) bool {
		if a.zombie != b.zombie {
			return b.zombie
		}
		return compareCandidates(a, b) < 0
	})
}

func (x *Index[T]) browseItem(s slot) candidate {
	r := &x.records[s]
	return candidate{score: r.signals.Health, zombie: r.signals.Zombie, id: r.id, slot: s, relevance: 1}
}

// browse answers a blank query. It stops reading at the last hit.
func (x *Index[T]) browse(q *Query[T], found *collapsed) []candidate {
	var live, zombies []candidate
	var v view
	x.open(&v, q.Private)
	wanted := func(s slot) bool { return v.sees(x.owners[s]) && q.accepts(&x.records[s]) }
	hit := func(s slot) (candidate, bool) {
		return x.browseItem(s), wanted(s)
	}
	weakest := math.Inf(1)
	x.browseOrder.Ascend(func(c candidate) bool {
		switch {
		case !wanted(c.slot) || x.hidesAsCopy(c.slot, q, found, hit):
		case c.score < q.MinScore:
			return false // everything after it ranks lower still
		case c.zombie:
			zombies = append(zombies, c)
		default:
			live, weakest = append(live, c), c.score
		}
		return len(live)+len(zombies) < q.Limit
	})
	return merge(live, lowerBelow(weakest, zombies), q.Limit, q.MinScore)
}
