package search

import (
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
)

// A parsedQuery is an analysed query, with the buffers that ranking needs. It is pooled.
type parsedQuery struct {
	*analyzer
	view         view
	exact, loose term
	terms        []term     // sorted
	matches      []match    // one for each term
	scale        float64    // turns a match's weight into a raw score
	rawScores    []rawScore // by slot
	shortlisted  []slot

	partMatches []match
	partScores  []rawScore // by slot; all zero between uses

	learned []match    // the query's terms, as lessons hold them
	filler  []match    // the terms that are commoner in requests than in skills, each with the weight that it did not deserve
	lifts   []rawScore // by slot: the part of a raw score that was learned; empty if none was

	vector        vector
	joinedCosines []float32 // by slot: see liftByVectors
	cosines       []float32 // by slot; empty in a lexical search
	baseline      float64   // the cosine of an unrelated skill
}

// A match is one term of a query, with its postings.
type match struct {
	term     term
	weight   float64
	postings []posting
	token    int32  // its first use
	parts    uint32 // a bit for each part that uses it
	repeated bool
	readAs   string // the correction of the word typed, if any
}

const (
	// numberWeight is low because a number in a query is rare, yet nearly always
	// a parameter value and not the subject.
	numberWeight  = 0.15
	genericWeight = 0.4 // see genericWords
	unknownWeight = 0.8
	// repeatedWeight is the same for two uses as for twenty: a long request
	// repeats its filler more than its subject.
	repeatedWeight = 1.4
	// maxNameLength is in characters, with room for an ID typed with extra spaces.
	maxNameLength = 160
)

var parsedQueries = sync.Pool{New: func() any { return &parsedQuery{analyzer: newAnalyzer()} }}

func (q *parsedQuery) release() {
	// A pooled query must not keep postings alive.
	clear(q.matches)
	clear(q.learned)
	clear(q.filler)
	clear(q.partMatches[:cap(q.partMatches)])
	parsedQueries.Put(q)
}

func (q *parsedQuery) analyze(text string) {
	tokens := q.tokenize(strings.TrimSpace(text))
	q.exact, q.loose = noTerm, noTerm
	if len(q.characters) <= maxNameLength {
		q.exact, q.loose = q.asName()
	}

	q.terms, q.matches = q.terms[:0], q.matches[:0]
	for _, t := range tokens {
		if t.term != clauseBreak {
			q.terms = append(q.terms, t.term)
		}
	}
	q.terms = distinct(q.terms)
	q.terms = q.terms[:min(len(q.terms), maxTerms)]
	for _, t := range q.terms {
		q.matches = append(q.matches, match{term: t})
	}
	eachPart(tokens, func(part, first, end int) {
		for i := first; i < end; i++ {
			if at, found := q.find(tokens[i].term); found {
				m := &q.matches[at]
				if m.repeated = m.parts != 0; !m.repeated {
					m.token = int32(i)
				}
				m.parts |= 1 << part
			}
		}
	})
}

// find gives a term's place among the matches, and whether it is there.
func (q *parsedQuery) find(t term) (int, bool) { return slices.BinarySearch(q.terms, t) }

// matchFor returns a term's match among sorted ones, or nil.
func matchFor(matches []match, t term) *match {
	i := sort.Search(len(matches), func(i int) bool { return matches[i].term >= t })
	if i == len(matches) || matches[i].term != t {
		return nil
	}
	return &matches[i]
}

// weighTerms looks up each term's postings and weight. An unknown term still adds to the query's
// norm, nearly as much as the rarest known one, so that every hit scores lower for missing it.
func (rk *ranker[T]) weighTerms() {
	for i := range rk.matches {
		m := &rk.matches[i]
		if m.term.isParticle() {
			continue
		}
		m.postings = rk.postingsOf(m.term)
		m.weight = idf(max(1, len(m.postings)), rk.view.size)
		switch {
		case m.term.isNumber():
			m.weight *= numberWeight
		case genericWords[m.term]:
			m.weight *= genericWeight
		case len(m.postings) == 0:
			m.weight *= unknownWeight
		}
		if m.repeated {
			m.weight *= repeatedWeight
		}
	}
	rk.correctSpelling()
	rk.scale = scaleOf(rk.matches)
}

// scaleOf returns the factor that normalises these weights: see rawScore.
func scaleOf(matches []match) float64 {
	var squares float64
	for i := range matches {
		squares += matches[i].weight * matches[i].weight
	}
	if squares == 0 {
		return 0
	}
	return weightScale / math.Sqrt(squares)
}

func (m *match) scaled(scale float64) uint32 { return uint32(math.Ceil(m.weight * scale)) }

// scoreTerms computes the lexical score of every slot.
func (rk *ranker[T]) scoreTerms() {
	rk.rawScores = slices.Grow(rk.rawScores[:0], len(rk.records))[:len(rk.records)]
	clear(rk.rawScores)
	for i := range rk.matches {
		accumulate(rk.rawScores, rk.matches[i].postings, rk.matches[i].scaled(rk.scale))
	}
}

// rawScoreOf is what scoreTerms would give one document for these matches.
func (r *record[T]) rawScoreOf(matches []match, scale float64) (sum rawScore) {
	for i := range matches {
		if e := r.entries.find(matches[i].term); e != nil {
			sum += rawScore(matches[i].scaled(scale) * uint32(e.impact))
		}
	}
	return sum
}

func (rk *ranker[T]) markNames() {
	for _, p := range rk.postingsOf(rk.loose) {
		rk.rawScores[p.slot()] |= looseName
	}
	for _, p := range rk.postingsOf(rk.exact) {
		rk.rawScores[p.slot()] |= nameBits
	}
}
