package search

import (
	"math"

	"github.com/google/btree"
)

// newShelf orders live skills before zombies, and each by health and then ID.
func newShelf() *btree.BTreeG[contender] {
	const degree = 16
	return btree.NewG(degree, func(a, b contender) bool {
		if a.zombie != b.zombie {
			return b.zombie
		}
		return compareContenders(a, b) < 0
	})
}

func (x *Index[T]) shelved(s slot) contender {
	r := &x.records[s]
	return contender{score: r.standing.Health, zombie: r.standing.Zombie, id: r.id, slot: s, relevance: 1}
}

// browse reads the shelf no further than the last hit.
func (x *Index[T]) browse(q *Query[T]) []contender {
	var live, zombies []contender
	weakest := math.Inf(1)
	x.shelf.Ascend(func(c contender) bool {
		switch {
		case !q.accepts(&x.records[c.slot]):
		case c.score < q.MinScore:
			return false // and any zombie to come would rank lower still
		case c.zombie:
			zombies = append(zombies, c)
		default:
			live, weakest = append(live, c), c.score
		}
		return len(live)+len(zombies) < q.Limit
	})
	return merge(live, lowerBelow(weakest, zombies), q.Limit, q.MinScore)
}
