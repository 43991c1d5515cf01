package search

import "slices"

const (
	// duplicateOverlap is the share of their descriptions that near-duplicates have in common,
	// ignoring keywords. If their names differ only by keywords, sameNameOverlap is enough.
	duplicateOverlap = 0.7
	sameNameOverlap  = 0.5
	// maxKeywordHits bounds the comparisons for one candidate.
	maxKeywordHits = 64
)

// asKeyword returns the term that indexes the skills with t in a keyword.
func (t term) asKeyword() term { return (t * 0x9e3779b97f4a7c15) &^ kindBits }

// keywordTerms indexes each keyword by its first term, since a query that contains the keyword contains all its terms.
func (d *disambiguation) keywordTerms() (terms []term) {
	if d != nil {
		for _, keyword := range d.keywords {
			terms = append(terms, keyword[0].asKeyword())
		}
	}
	return terms
}

func (d *disambiguation) hasKeywordIn(queryTerms []term) bool {
	return slices.ContainsFunc(d.keywords, func(keyword []term) bool {
		return !slices.ContainsFunc(keyword, func(t term) bool { return !containsTerm(queryTerms, t) })
	})
}

// losesToNearDuplicate reports whether the query contains none of a skill's keywords, but one of a near-duplicate's.
func (rk *ranker[T]) losesToNearDuplicate(s slot) bool { return rk.winningDuplicate(s) != nil }

// winningDuplicate returns the best near-duplicate that a skill loses to, or nil.
func (rk *ranker[T]) winningDuplicate(s slot) *candidate {
	d := rk.records[s].disambiguation
	if d == nil || len(d.keywords) == 0 || rk.rawScores[s]&nameBits != 0 || d.hasKeywordIn(rk.terms) {
		return nil
	}
	isDuplicate := func(c candidate) bool { return d.isNearDuplicateOf(rk.records[c.slot].disambiguation) }
	if at := slices.IndexFunc(rk.bestKeywordHits(), isDuplicate); at >= 0 {
		return &rk.keywordHits[at]
	}
	return nil
}

// bestKeywordHits returns the best skills that have a keyword in the query. It leaves out those that are
// filtered out, zombies or hit by a negative intent, since they must not displace another skill.
func (rk *ranker[T]) bestKeywordHits() []candidate {
	if rk.keywordHitsKnown {
		return rk.keywordHits
	}
	var slots []slot
	for i := range rk.matches {
		for _, p := range rk.postingsOf(rk.matches[i].term.asKeyword()) {
			slots = append(slots, p.slot())
		}
	}
	slices.Sort(slots)
	best := topK{size: maxKeywordHits}
	for _, s := range slices.Compact(slots) {
		r, c := &rk.records[s], rk.candidate(s)
		usable := c.score > 0 && !c.zombie && c.negative == nil
		if usable && best.admits(&c) && r.disambiguation.hasKeywordIn(rk.terms) && rk.query.accepts(r) {
			best.add(c)
		}
	}
	rk.keywordHits, rk.keywordHitsKnown = best.ranked(), true
	return rk.keywordHits
}

func (d *disambiguation) isNearDuplicateOf(other *disambiguation) bool {
	shared := overlap(d.description, other.description)
	return shared >= duplicateOverlap || shared >= sameNameOverlap && overlap(d.name, other.name) == 1
}

// overlap is Dice's coefficient.
func overlap(a, b []term) float64 {
	shared := 0
	for _, t := range a {
		if containsTerm(b, t) {
			shared++
		}
	}
	return float64(2*shared) / float64(max(1, len(a)+len(b)))
}
