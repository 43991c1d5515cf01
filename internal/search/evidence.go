package search

import "math"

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
	// mostRelevant leaves the scores above it to exact names.
	mostRelevant = 0.95

	looseName   evidence = 1 << 30
	spelledName evidence = 1 << 31
	nameBits             = looseName | spelledName
)

func (e evidence) relevance() float64 {
	e &^= nameBits
	return min(mostRelevant, float64(e)/(float64(e)+halfRelevant))
}

// nameScore is the score of a live skill that the query names. It is above any
// other, and health only orders the skills that share a name.
func (e evidence) nameScore(health float64) float64 {
	const band = 0.02
	if e&spelledName != 0 {
		return 1 - band*(1-health)
	}
	return 1 - band - band*(1-health)
}

// evidenceFor is the inverse of relevance, rounded down: a document with less
// can't reach the score even in full health.
func evidenceFor(score float64) evidence {
	if score > mostRelevant {
		return looseName
	}
	if score > 0 {
		return evidence(max(1, halfRelevant*score/(1-score)-1))
	}
	return 1
}

// rarity is BM25's inverse document frequency, in the form that stays positive.
// It is flattened a little, since the rarest words of a request are often values.
func rarity(holders, documents int) float64 {
	idf := math.Log((float64(documents) + 1) / (float64(holders) + 0.5))
	return idf / math.Sqrt(math.Sqrt(math.Sqrt(idf))) // to the power of 7/8, at a fraction of Pow's cost
}

// accumulate is unrolled, since a large catalog spends most of a search here.
func accumulate(sums []evidence, postings []posting, weight uint32) {
	for ; len(postings) >= 4; postings = postings[4:] {
		a, b, c, d := postings[0], postings[1], postings[2], postings[3]
		sums[a.slot()] += evidence(weight * a.impact())
		sums[b.slot()] += evidence(weight * b.impact())
		sums[c.slot()] += evidence(weight * c.impact())
		sums[d.slot()] += evidence(weight * d.impact())
	}
	for _, p := range postings {
		sums[p.slot()] += evidence(weight * p.impact())
	}
}

// nextReaching gives the first slot from start on that reaches the bar, or the
// number of slots.
func nextReaching(bar evidence, bySlot []evidence, start int) int {
	rest := bySlot[start:]
	for len(rest) >= 4 && rest[0] < bar && rest[1] < bar && rest[2] < bar && rest[3] < bar {
		rest = rest[4:]
	}
	for len(rest) > 0 && rest[0] < bar {
		rest = rest[1:]
	}
	return len(bySlot) - len(rest)
}
