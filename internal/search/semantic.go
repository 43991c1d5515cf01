package search

import (
	"slices"

	"skillshub/internal/domain/access"
)

const (
	// noCosine marks a document that is hidden, has no vector, or has one from another model.
	noCosine = -2
	// cosineSteps is how finely the median is found.
	cosineSteps = 1024
	// singleDocumentLift is the highest lift when there is one document, and so no median to compare it with.
	singleDocumentLift = 0.2
	// A lift of noiseLift or less scores nothing.
	noiseLift = 0.03
	// minRange keeps a rounding error from looking like a lift when all cosines are near 1.
	minRange     = 0.05
	minAgreement = 0.4

	semanticWeight   = 0.7
	minLexicalWeight = 0.12
	maxLexicalWeight = 1.5
)

// LacksVectors reports whether a caller sees documents, and none of them has a vector.
func (x *Index[T]) LacksVectors(private access.Patterns) bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var v view
	x.open(&v, private)
	for s := range x.vectors {
		if x.vectors[s].components != nil && v.sees(x.owners[s]) {
			return false
		}
	}
	return v.size > 0
}

// scoreVectors adds each document's semantic score to its lexical one. A document that
// has no vector keeps its full lexical score.
func (rk *ranker[T]) scoreVectors() {
	rk.cosines = rk.cosines[:0]
	rk.vector = meanOf(rk.query.Vectors)
	query := &rk.vector
	if query.components == nil {
		return
	}
	rk.cosines = slices.Grow(rk.cosines, len(rk.vectors))[:len(rk.vectors)]
	for s := range rk.vectors {
		rk.cosines[s] = noCosine
		if v := &rk.vectors[s]; len(v.components) == len(query.components) && rk.view.sees(rk.owners[s]) {
			rk.cosines[s] = max(-1, min(1, v.cosine(query)))
		}
	}
	rk.baseline = baselineOf(rk.cosines)
	for s, cosine := range rk.cosines {
		if cosine != noCosine {
			rk.rawScores[s] = rk.blend(rk.rawScores[s], slot(s))
		}
	}
}

// blend combines a lexical score with the semantic one. The lexical weight grows with the
// lexical score, since a few words may match by chance, but many do not.
func (rk *ranker[T]) blend(words rawScore, s slot) rawScore {
	if len(rk.cosines) == 0 || rk.cosines[s] == noCosine {
		return words
	}
	share := min(maxLexicalWeight, minLexicalWeight+float64(words)/unit)
	return rawScore(share*float64(words)) + rk.semanticScore(s)
}

// baselineOf estimates the cosine of an unrelated skill, which is near 0 for one
// model and 0.8 for another. Most skills are unrelated to any one request, so it
// is their median.
func baselineOf(cosines []float32) float64 {
	var counts [2*cosineSteps + 1]int32
	var total int32
	var last float64
	for _, cosine := range cosines {
		if cosine != noCosine {
			counts[int((cosine+1)*cosineSteps)]++
			total, last = total+1, float64(cosine)
		}
	}
	if total == 1 {
		return max(0, (last-singleDocumentLift)/(1-singleDocumentLift))
	}
	step := 0
	for below := counts[0]; 2*below < total; below += counts[step] {
		step++
	}
	return float64(step)/cosineSteps - 1
}

// semanticScore is based on the lift: the cosine rescaled so that the baseline is 0 and a perfect
// match is 1. That makes it comparable between models whose cosines span different ranges.
func (rk *ranker[T]) semanticScore(s slot) rawScore {
	span := max(minRange, 1-rk.baseline)
	lift := (float64(rk.cosines[s]) - rk.baseline) / span
	if lift <= 0 {
		return 0
	}
	// Passages that differ partly cancel out in their mean. This makes up for it.
	lift /= max(minAgreement, (float64(rk.vectors[s].agreement)-rk.baseline)/span)
	return rawScore(semanticWeight * unit * max(0, min(1, lift)-noiseLift))
}
