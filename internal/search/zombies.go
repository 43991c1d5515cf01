package search

const (
	// A live skill fits if it has plainFit in evidence, which is about one whole
	// short query in its name, or half as much as the best zombie has.
	plainFit evidence = unit * 6 / 10
	// zombieMargin keeps a demoted zombie's score visibly below the live one's.
	zombieMargin = 0.9
)

// demote lowers the ranked zombies, all by one factor, until the best of them
// is below every live skill that fits. Changing scores and not just places
// keeps the hits in order of score.
func (x *Index[T]) demote(q *Query[T], zombies []contender, bySlot []evidence) []contender {
	if len(zombies) == 0 {
		return nil
	}
	best := zombies[0].score
	fit := max(1, min(plainFit, (bySlot[zombies[0].slot]&^nameBits)/2))
	ceiling := best
	for s := nextReaching(fit, bySlot, 0); s < len(bySlot); s = nextReaching(fit, bySlot, s+1) {
		r := &x.records[s]
		below := zombieMargin * r.contender(slot(s), bySlot[s]).score
		if !r.standing.Zombie && below < ceiling && q.accepts(r) {
			ceiling = below
		}
	}
	if ceiling < best {
		for i := range zombies {
			zombies[i].score *= ceiling / best
		}
	}
	return zombies
}
