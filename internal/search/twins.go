package search

import "slices"

const (
	// twinOverlap is the share of their descriptions that twins have in common,
	// keywords aside. With names that differ only by keywords, less will do.
	twinOverlap     = 0.7
	namesakeOverlap = 0.5
	// mostChosen bounds the comparisons for one contender.
	mostChosen = 64
)

// asKeyword gives the term under which skills are filed whose keyword has t.
func (t term) asKeyword() term { return (t * 0x9e3779b97f4a7c15) &^ kindBits }

// keywordTerms files each keyword under one of its terms, since a request that
// holds the keyword holds them all.
func (b *boundary) keywordTerms() (terms []term) {
	if b != nil {
		for _, keyword := range b.keywords {
			terms = append(terms, keyword[0].asKeyword())
		}
	}
	return terms
}

func (b *boundary) hasKeywordIn(asked []term) bool {
	return slices.ContainsFunc(b.keywords, func(keyword []term) bool {
		return !slices.ContainsFunc(keyword, func(t term) bool { return !holds(asked, t) })
	})
}

// losesToTwin reports whether the request holds none of a skill's keywords, but
// one of a near-twin's.
func (k *contest[T]) losesToTwin(s slot) bool {
	b := k.records[s].boundary
	if b == nil || len(b.keywords) == 0 || k.evidence[s]&nameBits != 0 || b.hasKeywordIn(k.terms) {
		return false
	}
	return slices.ContainsFunc(k.chosenByKeyword(), func(c contender) bool { return b.isTwinOf(k.records[c.slot].boundary) })
}

// chosenByKeyword gives the best skills that have a keyword in the request. One
// that the caller won't be offered, or is told not to use, displaces no other.
func (k *contest[T]) chosenByKeyword() []contender {
	if k.chosenKnown {
		return k.chosen
	}
	var slots []slot
	for i := range k.matches {
		for _, p := range k.postings[k.matches[i].term.asKeyword()] {
			slots = append(slots, p.slot())
		}
	}
	slices.Sort(slots)
	best := podium{places: mostChosen}
	for _, s := range slices.Compact(slots) {
		r, c := &k.records[s], k.contender(s)
		if c.score > 0 && !c.zombie && c.negative == nil && best.admits(&c) && r.boundary.hasKeywordIn(k.terms) && k.query.accepts(r) {
			best.add(c)
		}
	}
	k.chosen, k.chosenKnown = best.ranked(), true
	return k.chosen
}

func (b *boundary) isTwinOf(other *boundary) bool {
	shared := overlap(b.gist, other.gist)
	return shared >= twinOverlap || shared >= namesakeOverlap && overlap(b.name, other.name) == 1
}

// overlap is Dice's coefficient.
func overlap(a, b []term) float64 {
	shared := 0
	for _, t := range a {
		if holds(b, t) {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}
