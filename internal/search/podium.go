package search

import (
	"cmp"
	"slices"
	"strings"
)

// A contender is a document with all that decides its place.
type contender struct {
	score      float64
	id         string
	slot       slot
	precedence uint8 // among equal scores: the leader, and then answers to parts
	zombie     bool

	// These are kept for an explanation.
	named     bool
	relevance float64
	negative  *statement // the negative intent that lowered it
	part      *part      // the part of the request that lifted it
}

// compareContenders orders the best first.
func compareContenders(a, b contender) int {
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

// beats spares most comparisons a call and two copies.
func (c *contender) beats(other *contender) bool {
	return c.score > other.score || c.score == other.score && compareContenders(*c, *other) < 0
}

// A podium keeps the best few contenders. Once full, it is in order.
type podium struct {
	places int
	held   []contender
}

// merge adds contenders to a ranking, and cuts it to the query's bounds.
func merge(ranked, others []contender, limit int, minScore float64) []contender {
	ranked = append(ranked, others...)
	ranked = slices.DeleteFunc(ranked, func(c contender) bool { return c.score < minScore })
	slices.SortFunc(ranked, compareContenders)
	return ranked[:min(len(ranked), limit)]
}

func (p *podium) full() bool { return len(p.held) == p.places }

func (p *podium) admits(c *contender) bool {
	return !p.full() || c.beats(&p.held[p.places-1])
}

// scoreToMatch is the least that a contender needs.
func (p *podium) scoreToMatch() float64 {
	if !p.full() {
		return 0
	}
	return p.held[p.places-1].score
}

// add takes a contender that the podium admits.
func (p *podium) add(c contender) {
	if !p.full() {
		if p.held == nil {
			p.held = make([]contender, 0, min(p.places, 128)+4) // with room to merge a few more
		}
		if p.held = append(p.held, c); p.full() {
			slices.SortFunc(p.held, compareContenders)
		}
		return
	}
	place := len(p.held) - 1
	for place > 0 && c.beats(&p.held[place-1]) {
		place--
	}
	copy(p.held[place+1:], p.held[place:])
	p.held[place] = c
}

// ranked ends the contest, and gives the best first.
func (p *podium) ranked() []contender {
	if !p.full() {
		slices.SortFunc(p.held, compareContenders)
	}
	return p.held
}
