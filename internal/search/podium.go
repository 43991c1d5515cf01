package search

import (
	"cmp"
	"slices"
	"strings"
)

// A contender is a document with all that decides its place.
type contender struct {
	score  float64
	zombie bool
	id     string
	slot   slot

	// These are kept for an explanation.
	relevance float64
	named     bool
	negative  *statement // the negative intent that lowered it
	part      *part      // the part of the request that lifted it
}

// compareContenders orders the best first.
func compareContenders(a, b contender) int {
	switch {
	case a.score != b.score:
		return cmp.Compare(b.score, a.score)
	case a.zombie == b.zombie:
		return strings.Compare(a.id, b.id)
	case a.zombie:
		return 1
	}
	return -1
}

// A podium keeps the best few contenders. Once full, it is a heap with the
// worst of them on top.
type podium struct {
	places int
	held   []contender
}

// merge adds contenders to a ranking, and cuts it to the query's bounds.
func merge(ranked, others []contender, limit int, minScore float64) []contender {
	if len(others) == 0 {
		return ranked
	}
	ranked = append(ranked, others...)
	ranked = slices.DeleteFunc(ranked, func(c contender) bool { return c.score < minScore })
	slices.SortFunc(ranked, compareContenders)
	return ranked[:min(len(ranked), limit)]
}

func (p *podium) full() bool { return len(p.held) == p.places }

func (p *podium) admits(c contender) bool {
	return !p.full() || compareContenders(c, p.held[0]) < 0
}

// scoreToMatch is the least that a contender needs.
func (p *podium) scoreToMatch() float64 {
	if !p.full() {
		return 0
	}
	return p.held[0].score
}

// add takes a contender that the podium admits.
func (p *podium) add(c contender) {
	if p.full() {
		p.held[0] = c
		p.sink(0)
		return
	}
	if p.held == nil {
		p.held = make([]contender, 0, min(p.places, 128))
	}
	if p.held = append(p.held, c); p.full() {
		for i := len(p.held)/2 - 1; i >= 0; i-- {
			p.sink(i)
		}
	}
}

func (p *podium) sink(i int) {
	for child := 2*i + 1; child < len(p.held); i, child = child, 2*child+1 {
		if child+1 < len(p.held) && compareContenders(p.held[child+1], p.held[child]) > 0 {
			child++
		}
		if compareContenders(p.held[child], p.held[i]) < 0 {
			return
		}
		p.held[i], p.held[child] = p.held[child], p.held[i]
	}
}

// ranked ends the contest, and gives the best first.
func (p *podium) ranked() []contender {
	slices.SortFunc(p.held, compareContenders)
	return p.held
}
