package search

import "math"

const (
	// A live skill fits if it has plainFit in evidence, which is about one whole
	// short query in its name, or half as much as the best zombie has.
	plainFit evidence = unit * 6 / 10
	// zombieMargin keeps a demoted zombie's score visibly below the live one's.
	zombieMargin = 0.9
)

// demote lowers the ranked zombies until the best of them is below every live
// skill that fits.
func (k *contest[T]) demote(zombies []contender) []contender {
	if len(zombies) == 0 {
		return nil
	}
	fit := max(1, min(plainFit, (k.evidence[zombies[0].slot]&^nameBits)/2))
	weakest := math.Inf(1)
	for s := nextReaching(fit, k.evidence, 0); s < len(k.evidence); s = nextReaching(fit, k.evidence, s+1) {
		if c := k.contender(slot(s)); !c.zombie && c.score < weakest && k.eligible(c.slot) {
			weakest = c.score
		}
	}
	return lowerBelow(weakest, zombies)
}

// lowerBelow scales ranked zombies, all by one factor. Changing scores and not
// just places keeps the hits in order of score.
func lowerBelow(weakest float64, zombies []contender) []contender {
	if ceiling := zombieMargin * weakest; len(zombies) > 0 && ceiling < zombies[0].score {
		factor := ceiling / zombies[0].score
		for i := range zombies {
			zombies[i].score *= factor
		}
	}
	return zombies
}
