package search

import (
	"math"
	"slices"
	"strings"
)

// evidence is how well a document's text answers a query: its BM25F sum over
// the Euclidean length of the query's term weights. That divisor puts short and
// long queries on one scale. It is an integer so that sums come out the same in
// any order, and its top two bits say whether the query names the document.
type evidence uint32

const (
	// weightScale keeps a sum below looseName. A sum is at most unit times the
	// square root of mostTerms, plus rounding.
	weightScale = 1 << 14
	mostTerms   = 1 << 14
	// unit is the most that a query of one term can give.
	unit = weightScale * fullImpact
	// halfRelevant is the evidence at which relevance is 0.5.
	halfRelevant = 0.4 * unit

	looseName   evidence = 1 << 30
	spelledName evidence = 1 << 31
	nameBits             = looseName | spelledName
)

func (e evidence) relevance() float64 {
	if e&nameBits != 0 {
		return 1
	}
	return float64(e) / (float64(e) + halfRelevant)
}

// evidenceFor is the inverse of relevance, rounded down: a document with less
// can't reach the score even in full health.
func evidenceFor(score float64) evidence {
	if score >= 1 {
		return looseName
	}
	if score > 0 {
		return evidence(max(1, min(halfRelevant*score/(1-score)-1, float64(looseName))))
	}
	return 1
}

// A request is an analysed query, with the buffers that answering it needs.
type request struct {
	terms          []term // distinct
	spelled, loose term
	matches        []match
	evidence       []evidence // by slot
}

type match struct {
	postings []posting
	weight   float64
}

// numberWeight is low because a number in a request is rare, yet nearly always
// a value to pass and not the subject.
const numberWeight = 0.3

// longestName is in bytes, with room for a name typed in full-width letters.
const longestName = 768

func (r *request) analyze(text string) {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)

	// A term counts once: a long request repeats its filler more than its subject.
	r.terms, _ = a.appendTerms(r.terms[:0], text)
	r.terms = distinct(r.terms)
	r.terms = r.terms[:min(len(r.terms), mostTerms)]

	r.spelled, r.loose = noTerm, noTerm
	if name := strings.TrimSpace(text); len(name) <= longestName {
		r.spelled, r.loose = a.nameTerms(name)
	}
}

// gather fills r.evidence for every slot.
func (x *Index[T]) gather(r *request) {
	r.evidence = slices.Grow(r.evidence[:0], len(x.records))[:len(x.records)]
	clear(r.evidence)

	// A term that nothing holds still lengthens the query, as much as the rarest
	// that something does: it is a part of the request that goes unanswered.
	var squares float64
	r.matches = r.matches[:0]
	for _, t := range r.terms {
		postings := x.postings[t]
		m := match{postings, rarity(max(1, len(postings)), len(x.slots))}
		if t.isNumber() {
			m.weight *= numberWeight
		}
		squares += m.weight * m.weight
		r.matches = append(r.matches, m)
	}
	scale := weightScale / math.Sqrt(squares)
	for _, m := range r.matches {
		accumulate(r.evidence, m.postings, uint32(math.Ceil(m.weight*scale)))
	}
	clear(r.matches) // a pooled request must not keep postings alive

	for _, p := range x.postings[r.loose] {
		r.evidence[p.slot()] |= looseName
	}
	for _, p := range x.postings[r.spelled] {
		r.evidence[p.slot()] |= nameBits
	}
}

// rarity is BM25's inverse document frequency, in the form that stays positive.
func rarity(holders, documents int) float64 {
	return math.Log((float64(documents) + 1) / (float64(holders) + 0.5))
}

func accumulate(sums []evidence, postings []posting, weight uint32) {
	for _, p := range postings {
		sums[p.slot()] += evidence(weight * p.impact())
	}
}
