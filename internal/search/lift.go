package search

import (
	"math"
	"slices"
)

const (
	// wordLift weighs learned words against a skill's own.
	wordLift = 1.1
	// hybridWordLift discounts learned words beside learned vectors, which say much the same.
	hybridWordLift = 0.4
	vectorLift     = 1.5
	// A word that was used for over minFiller skills, and for one in fillerShare, says little and costs most: it is left out.
	minFiller, fillerShare = 128, 32
	// maxLift is far past maxRelevance, and keeps a sum below looseName.
	maxLift = 20 * unit

	// A skill whose own text scores wellFitting is passed, on one caller's word, only by a rival with closeRival of its score.
	wellFitting, closeRival = 0.45 * unit, 0.7
	// rivalMargin keeps a rival that may not pass visibly below.
	rivalMargin = 0.95
)

// addLifts raises the skills that were used for requests like this one.
func (rk *ranker[T]) addLifts() {
	rk.lifts = rk.lifts[:0]
	if rk.query.IgnoreLessons || rk.view.used.all == 0 {
		return
	}
	fitting, found := rk.bestByOwnText()
	rk.lifts = slices.Grow(rk.lifts, len(rk.records))[:len(rk.records)]
	clear(rk.lifts)
	rk.liftByWords()
	if len(rk.cosines) > 0 {
		rk.liftByVectors()
	}

	ceiling, rival := looseName, rawScore(0)
	if found {
		// Hits are ordered by score, so a rival in full health must stay below what health leaves of this one.
		lifted := (rk.rawScores[fitting.slot] + rk.lifts[fitting.slot]).relevance() * rk.records[fitting.slot].signals.Health
		ceiling = rawScore(rivalMargin * float64(minRawScore(lifted)))
		rival = rawScore(closeRival * float64(minRawScore(fitting.score)))
	}
	scores := rk.rawScores[:len(rk.lifts)]
	for s, lift := range rk.lifts {
		if own := scores[s]; own+lift > ceiling && own < rival {
			lift = max(ceiling-own, rawScore(float64(lift)*rk.corroboratedShare(slot(s))))
			rk.lifts[s] = lift
		}
		scores[s] += lift
	}
}

// trust is how far use may decide. Where few skills have been used, those few would take every request that
// merely sounds like a request, and bury the rest. The share of uses that are a skill's only one is
// Good-Turing's estimate of how often the next request wants a skill that nobody has used.
func (c useCount) trust() float64 {
	seen := 1 - float64(c.single)/float64(c.all)
	return seen * seen
}

// bestByOwnText finds the live skill that scores best without lessons, if any scores well.
func (rk *ranker[T]) bestByOwnText() (best candidate, found bool) {
	least := rawScore(wellFitting)
	best.score = least.relevance()
	for s := nextAtLeast(least, rk.rawScores, 0); s < len(rk.rawScores); s = nextAtLeast(least, rk.rawScores, s+1) {
		if c := rk.candidate(slot(s)); c.beats(&best) && !c.zombie && c.negative == nil && rk.query.accepts(&rk.records[s]) {
			best, found, least = c, true, minRawScore(c.score)
		}
	}
	return best, found
}

// liftByWords scores the learned terms as scoreTerms does a document's own. A skill that
// was used for nearly this very request needs no trust.
func (rk *ranker[T]) liftByWords() {
	rk.learned, rk.filler = rk.learned[:0], rk.filler[:0]
	for i := range rk.matches {
		if m := &rk.matches[i]; m.term.isLearnable() && m.readAs == "" {
			postings := rk.postingsOf(m.term.asLearned())
			rarity := idf(min(rk.view.size, max(1, len(postings)+len(m.postings))), rk.view.size)
			if len(m.postings) > 0 && len(postings) > len(m.postings) {
				kept := rarity / idf(len(m.postings), rk.view.size)
				rk.filler = append(rk.filler, match{postings: m.postings, weight: m.weight * (1 - kept*kept)})
			}
			if len(postings) <= max(minFiller, rk.view.size/fillerShare) {
				rk.learned = append(rk.learned, match{term: m.term.asLearned(), postings: postings, weight: rarity * math.Sqrt(rarity)})
			}
		}
	}
	var sameRequest float64 // what one use of this request would score
	scale := wordLift * scaleOf(rk.learned)
	for i := range rk.learned {
		weight := rk.learned[i].scaled(scale)
		accumulate(rk.lifts, rk.learned[i].postings, weight)
		sameRequest += float64(weight) * fullImpact / (1 + learnedSaturation)
	}

	trust := rk.view.used.trust()
	if len(rk.cosines) > 0 {
		trust *= hybridWordLift
	}
	temper(rk.lifts, trust, sameRequest)
	rk.deductFiller(trust)
}

// deductFiller takes back what a skill's own text gained from words such as "find", which are rare in descriptions but
// common in requests. It takes only from the lift, so that no caller can push a skill below its own score.
func (q *parsedQuery) deductFiller(trust float64) {
	for i := range q.filler {
		weight := q.filler[i].scaled(trust * q.scale)
		for _, p := range q.filler[i].postings {
			q.lifts[p.slot()] -= min(q.lifts[p.slot()], rawScore(weight*p.impact()))
		}
	}
}

// temper weighs each lift by the trust, or by the cube of its share of sameRequest if that is more.
// Nearly all take the first branch, unused skills too, which keeps the loop free of mispredictions.
func temper(lifts []rawScore, trust, sameRequest float64) {
	const one = 1 << 16
	nearlySame, weight := rawScore(max(1, min(maxLift, math.Cbrt(trust)*sameRequest))), uint64(trust*one)
	for s, lift := range lifts {
		if lift < nearlySame {
			lifts[s] = rawScore(uint64(lift) * weight / one)
		} else {
			fit := min(1, float64(lift)/sameRequest)
			lifts[s] = min(maxLift, rawScore(fit*fit*fit*float64(lift)))
		}
	}
}

// liftByVectors gives a skill what it gains when its requests' vectors join its own. Requests resemble each other,
// above all in one language, so the baseline is that of the skills that have been used.
func (rk *ranker[T]) liftByVectors() {
	rk.joinedCosines = slices.Grow(rk.joinedCosines[:0], len(rk.lessons))[:len(rk.lessons)]
	for s, l := range rk.lessons {
		rk.joinedCosines[s] = noCosine
		if l != nil && l.joinedLength > 0 && rk.cosines[s] != noCosine {
			rk.joinedCosines[s] = max(-1, min(1, (rk.cosines[s]+l.vector.cosine(&rk.vector))/l.joinedLength))
		}
	}
	baseline := max(rk.baseline, baselineOf(rk.joinedCosines))
	span, weight := max(minRange, 1-baseline), vectorLift*rk.view.used.trust()
	for s, cosine := range rk.joinedCosines {
		if float64(cosine) > baseline {
			joined := semanticWeight * unit * (min(1, (float64(cosine)-baseline)/span) - noiseLift)
			rk.lifts[s] += rawScore(weight * max(0, joined-float64(rk.semanticScore(slot(s)))))
		}
	}
}

// corroboratedShare is the share of a skill's lift that comes from words that several callers taught it.
func (rk *ranker[T]) corroboratedShare(s slot) float64 {
	var all, shared float64
	for i := range rk.learned {
		if e := rk.lessons[s].entries.find(rk.learned[i].term); e != nil {
			score := rk.learned[i].weight * float64(e.impact)
			if all += score; e.fields == corroborated {
				shared += score
			}
		}
	}
	if all == 0 {
		return 0
	}
	return shared / all
}

// ownScore is a document's raw score without its lift, or its match on the name.
func (q *parsedQuery) ownScore(s slot) rawScore {
	if len(q.lifts) == 0 {
		return q.rawScores[s] &^ nameBits
	}
	return q.rawScores[s]&^nameBits - q.lifts[s]
}
