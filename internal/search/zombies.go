package search

import "math"

const (
	// A live skill matches well if its raw score is goodMatch, which is about one whole
	// short query in its name, or half of the best zombie's.
	goodMatch rawScore = unit * 6 / 10
	// zombieMargin keeps a demoted zombie's score visibly below the live one's.
	zombieMargin = 0.9
)

// demote lowers the ranked zombies until the best of them is below every live skill that matches well.
func (rk *ranker[T]) demote(zombies []candidate) []candidate {
	if len(zombies) == 0 {
		return nil
	}
	threshold := max(1, min(goodMatch, rk.ownScore(zombies[0].slot)/2))
	weakest := math.Inf(1)
	for s := nextAtLeast(threshold, rk.rawScores, 0); s < len(rk.rawScores); s = nextAtLeast(threshold, rk.rawScores, s+1) {
		if c := rk.candidate(slot(s)); !c.zombie && c.relevance > 0 && c.score < weakest && rk.eligible(c.slot) {
			weakest = c.score
		}
	}
	return lowerBelow(weakest, zombies)
}

// lowerBelow scales ranked zombies, all by one factor. Changing scores and not
// just ranks keeps the hits in order of score.
func lowerBelow(weakest float64, zombies []candidate) []candidate {
	if ceiling := zombieMargin * weakest; len(zombies) > 0 && ceiling < zombies[0].score {
		factor := ceiling / zombies[0].score
		for i := range zombies {
			zombies[i].score *= factor
		}
	}
	return zombies
}
