package search

import "slices"

const (
	// noCosine marks a document with no vector, or one from another model.
	noCosine = -2
	// cosineSteps is how finely the median is found.
	cosineSteps = 1024
	// loneLift is the most that meaning can be trusted with nothing to compare.
	loneLift = 0.2
	// chanceLift and less counts for nothing.
	chanceLift = 0.03
	// leastRoom keeps rounding from passing for a lift when all cosines are near 1.
	leastRoom      = 0.05
	leastAgreement = 0.4

	meaningWeight  = 0.7
	leastWordShare = 0.12
	mostWordShare  = 1.5
)

// gatherMeaning blends each document's words with its meaning. A document that
// has no vector keeps the whole evidence of its words.
func (k *contest[T]) gatherMeaning() {
	k.cosines = k.cosines[:0]
	asked := meanOf(k.query.Vectors)
	if asked.components == nil {
		return
	}
	k.cosines = slices.Grow(k.cosines, len(k.vectors))[:len(k.vectors)]
	for s := range k.vectors {
		k.cosines[s] = noCosine
		if v := &k.vectors[s]; len(v.components) == len(asked.components) {
			k.cosines[s] = max(-1, min(1, v.cosine(&asked)))
		}
	}
	k.baseline = baselineOf(k.cosines)
	for s, cosine := range k.cosines {
		if cosine != noCosine {
			k.evidence[s] = k.blend(k.evidence[s], slot(s))
		}
	}
}

// blend adds meaning to the evidence of words. The words' share grows with their
// strength, since a few may be shared by chance, but many settle the matter.
func (k *contest[T]) blend(words evidence, s slot) evidence {
	if len(k.cosines) == 0 || k.cosines[s] == noCosine {
		return words
	}
	share := min(mostWordShare, leastWordShare+float64(words)/unit)
	return evidence(share*float64(words)) + k.meaning(s)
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
		return max(0, (last-loneLift)/(1-loneLift))
	}
	step := 0
	for below := counts[0]; 2*below < total; below += counts[step] {
		step++
	}
	return float64(step)/cosineSteps - 1
}

// meaning rests on the lift: how far a cosine has come on the way from the
// baseline to 1. That is the same for a model that packs its cosines tightly as
// for one that spreads them out.
func (k *contest[T]) meaning(s slot) evidence {
	room := max(leastRoom, 1-k.baseline)
	lift := (float64(k.cosines[s]) - k.baseline) / room
	if lift <= 0 {
		return 0
	}
	// Passages that differ partly cancel out in their mean. This makes up for it.
	lift /= max(leastAgreement, (float64(k.vectors[s].agreement)-k.baseline)/room)
	return evidence(meaningWeight * unit * max(0, min(1, lift)-chanceLift))
}
