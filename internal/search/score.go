package search

import "math"

// A rawScore is a document's score before it is mapped to 0..1: its BM25F sum divided by the
// Euclidean norm of the query's term weights, which puts short and long queries on one scale.
// It is an integer, so that sums are the same in any order. Its top two bits flag a match on the name.
type rawScore uint32

const (
	// weightScale keeps a sum below looseName. A sum is at most unit times the
	// square root of maxTerms, plus rounding.
	weightScale = 1 << 14
	maxTerms    = 1 << 14
	// unit is the most that a query of one term can give.
	unit = weightScale * fullImpact
	// halfRelevance is the raw score at which relevance is 0.5.
	halfRelevance = 0.4 * unit
	// maxRelevance reserves the scores above it for matches on the name.
	maxRelevance = 0.95

	looseName rawScore = 1 << 30
	exactName rawScore = 1 << 31
	nameBits           = looseName | exactName
)

func (e rawScore) relevance() float64 {
	e &^= nameBits
	return min(maxRelevance, float64(e)/(float64(e)+halfRelevance))
}

// nameScore is the score of a live skill that the query names. It is above any
// other, and health only orders the skills that share a name.
func (e rawScore) nameScore(health float64) float64 {
	const band = 0.02
	if e&exactName != 0 {
		return 1 - band*(1-health)
	}
	return 1 - band - band*(1-health)
}

// minRawScore is the inverse of relevance, rounded down: a document with a lower
// raw score cannot reach this score, even in full health.
func minRawScore(score float64) rawScore {
	if score > maxRelevance {
		return looseName
	}
	if score > 0 {
		return rawScore(max(1, halfRelevance*score/(1-score)-1))
	}
	return 1
}

// idf is BM25's inverse document frequency, in the form that stays positive.
// It is flattened a little, since the rarest words of a query are often parameter values.
func idf(docFrequency, documents int) float64 {
	value := math.Log((float64(documents) + 1) / (float64(docFrequency) + 0.5))
	return value / math.Sqrt(math.Sqrt(math.Sqrt(value))) // to the power of 7/8, at a fraction of Pow's cost
}

// accumulate is unrolled, since a large catalog spends most of a search here.
func accumulate(sums []rawScore, postings []posting, weight uint32) {
	for ; len(postings) >= 4; postings = postings[4:] {
		a, b, c, d := postings[0], postings[1], postings[2], postings[3]
		sums[a.slot()] += rawScore(weight * a.impact())
		sums[b.slot()] += rawScore(weight * b.impact())
		sums[c.slot()] += rawScore(weight * c.impact())
		sums[d.slot()] += rawScore(weight * d.impact())
	}
	for _, p := range postings {
		sums[p.slot()] += rawScore(weight * p.impact())
	}
}

// nextAtLeast returns the first slot from start on whose score reaches the threshold, or len(bySlot).
func nextAtLeast(threshold rawScore, bySlot []rawScore, start int) int {
	rest := bySlot[start:]
	for len(rest) >= 4 && rest[0] < threshold && rest[1] < threshold && rest[2] < threshold && rest[3] < threshold {
		rest = rest[4:]
	}
	for len(rest) > 0 && rest[0] < threshold {
		rest = rest[1:]
	}
	return len(bySlot) - len(rest)
}
