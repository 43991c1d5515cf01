package search

import (
	"cmp"
	"slices"
	"strings"
)

// A candidate is a document with everything that decides its rank.
type candidate struct {
	score      float64
	id         string
	slot       slot
	precedence uint8 // among equal scores: the top hit first, and then promoted skills
	zombie     bool

	// These are kept for an explanation.
	named     bool
	relevance float64
	negative  *negativeIntent // the negative intent that lowered it
	part      *part           // the part of the query that promoted it
}

// compareCandidates orders the best first.
func compareCandidates(a, b candidate) int {
	switch {
	case a.score != b.score:
		return cmp.Compare(b.score, a.score)
	case a.precedence != b.precedence:
		return cmp.Compare(b.precedence, a.precedence)
	case a.zombie == b.zombie:
		return strings.Compare(a.id, b.id)
	case a.zombie:
		return 1
	}
	return -1
}

// beats is compareCandidates with a fast path, which saves most comparisons a call and two copies.
func (c *candidate) beats(other *candidate) bool {
	return c.score > other.score || c.score == other.score && compareCandidates(*c, *other) < 0
}

// A topK keeps the best size candidates. Once full, it is sorted.
type topK struct {
	size  int
	items []candidate
}

// merge adds candidates to a ranking, and applies the query's limit and minimum score.
func merge(ranked, others []candidate, limit int, minScore float64) []candidate {
	ranked = append(ranked, others...)
	ranked = slices.DeleteFunc(ranked, func(c candidate) bool { return c.score < minScore })
	slices.SortFunc(ranked, compareCandidates)
	return ranked[:min(len(ranked), limit)]
}

func (t *topK) full() bool { return len(t.items) == t.size }

func (t *topK) admits(c *candidate) bool {
	return !t.full() || c.beats(&t.items[t.size-1])
}

// minScore is the score that a candidate needs to be admitted.
func (t *topK) minScore() float64 {
	if !t.full() {
		return 0
	}
	return t.items[t.size-1].score
}

// add inserts a candidate. Check admits first.
func (t *topK) add(c candidate) {
	if !t.full() {
		if t.items == nil {
			t.items = make([]candidate, 0, min(t.size, 128)+4) // with room to merge a few more
		}
		if t.items = append(t.items, c); t.full() {
			slices.SortFunc(t.items, compareCandidates)
		}
		return
	}
	place := len(t.items) - 1
	for place > 0 && c.beats(&t.items[place-1]) {
		place--
	}
	copy(t.items[place+1:], t.items[place:])
	t.items[place] = c
}

// ranked returns the best first. Nothing may be added afterwards.
func (t *topK) ranked() []candidate {
	if !t.full() {
		slices.SortFunc(t.items, compareCandidates)
	}
	return t.items
}
