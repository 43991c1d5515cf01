package search

import (
	"math"
	"slices"
	"strings"

	"skillshub/api"
)

// A Standing is where one document stands in a search.
type Standing[T any] struct {
	// Outcome is one of the api.Why constants. A document that Accept rejects is api.WhyFiltered.
	Outcome string
	// Rank counts from 1, whatever the limit. It is 0 for a document that is not a hit.
	Rank        int
	Score       float64
	Explanation *api.Explanation // nil for a document that was not found
	// Instead is the hit that displaced a copy or a near-duplicate.
	Instead T
}

// Standing ranks every hit of a query, to tell where one document is or what removed it.
// A document that the query does not see is not found.
func (x *Index[T]) Standing(q Query[T], id string) Standing[T] {
	limit := q.Limit
	q.Limit = math.MaxInt
	r := parsedQueries.Get().(*parsedQuery)
	defer r.release()
	r.analyze(q.Text)

	x.mu.RLock()
	defer x.mu.RUnlock()
	x.open(&r.view, q.Private)
	s, known := x.slots[id]
	if !known || !r.view.sees(x.owners[s]) {
		return Standing[T]{Outcome: api.WhyNotFound}
	}

	rk := ranker[T]{Index: x, parsedQuery: r, query: &q}
	rank, candidateOf, explain := rk.rank, rk.candidate, rk.explain
	browsing := strings.TrimSpace(q.Text) == ""
	if browsing {
		rank, candidateOf, explain = func() []candidate { return x.browse(&q, &rk.collapsed) }, x.browseItem, x.explainSignals
	} else {
		rk.score()
	}
	place := func() (candidate, int) {
		ranked := rank()
		if at := slices.IndexFunc(ranked, func(c candidate) bool { return c.slot == s }); at >= 0 {
			return ranked[at], at + 1
		}
		return candidateOf(s), 0
	}

	var standing Standing[T]
	c, at := place()
	best, isCopy := rk.collapsed.into[s]
	switch {
	case at > 0 && (limit <= 0 || at <= limit):
		standing.Outcome = api.WhyShown
	case at > 0:
		standing.Outcome = api.WhyBelowLimit
	case !q.accepts(&x.records[s]):
		standing.Outcome = api.WhyFiltered
	case isCopy && c.score >= q.MinScore:
		standing.Outcome, standing.Instead = api.WhyCopy, x.records[best].value
	case !browsing && c.relevance == 0:
		standing.Outcome = api.WhyNoMatch
	case !browsing && rk.losesToNearDuplicate(s):
		standing.Outcome, standing.Instead = api.WhyNearDuplicate, x.records[rk.winningDuplicate(s).slot].value
	default:
		if standing.Outcome = api.WhyLowScore; c.zombie && c.score >= q.MinScore {
			// Only a ranking shows how far a zombie is lowered. Browsing may have stopped before its copies.
			q.MinScore, q.Collapse = 0, q.Collapse && !browsing
			c, _ = place()
		}
	}
	standing.Rank, standing.Score, standing.Explanation = at, c.score, explain(c)
	return standing
}
