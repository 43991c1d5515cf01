package search

import (
	"cmp"
	"slices"
	"strings"
)

// A Fingerprint is equal for documents with the same content. A document with the zero value has no copies.
type Fingerprint [16]byte

// addCopy and removeCopy keep record.copied true for just the documents that share a fingerprint,
// so that a search reads nothing more for the others.
func (x *Index[T]) addCopy(s slot) {
	content := x.records[s].content
	if content == (Fingerprint{}) {
		return
	}
	x.copies[content] = append(x.copies[content], s)
	if group := x.copies[content]; len(group) > 1 {
		x.records[group[0]].copied, x.records[s].copied = true, true
	}
}

func (x *Index[T]) removeCopy(s slot) {
	content := x.records[s].content
	group := slices.DeleteFunc(x.copies[content], func(other slot) bool { return other == s })
	if len(group) == 0 {
		delete(x.copies, content)
		return
	}
	x.copies[content], x.records[group[0]].copied = group, len(group) > 1
}

// collapsed records which hits of one search stand for which others. It is filled as the search meets copies.
type collapsed struct {
	seen   map[Fingerprint]bool
	into   map[slot]slot        // for each hit that is hidden, the one that stands for it
	copies map[slot][]candidate // the reverse, best first
}

// hidesAsCopy reports whether a better hit stands for a document. hit scores a document,
// and says whether it would be a hit with no collapsing and no minimum score.
func (x *Index[T]) hidesAsCopy(s slot, q *Query[T], found *collapsed, hit func(slot) (candidate, bool)) bool {
	r := &x.records[s]
	if !r.copied || !q.Collapse {
		return false
	}
	if found.seen == nil {
		*found = collapsed{map[Fingerprint]bool{}, map[slot]slot{}, map[slot][]candidate{}}
	}
	if !found.seen[r.content] {
		found.seen[r.content] = true
		var hits []candidate
		for _, member := range x.copies[r.content] {
			if c, ok := hit(member); ok && (q.Distinct == nil || !q.Distinct(x.records[member].value)) {
				hits = append(hits, c)
			}
		}
		slices.SortFunc(hits, func(a, b candidate) int {
			return cmp.Or(falseFirst(a.score < q.MinScore, b.score < q.MinScore), x.compareCopies(a, b))
		})
		found.add(hits, q.MinScore)
	}
	_, hidden := found.into[s]
	return hidden
}

// add collapses hits into the first of them. Those below minScore are hidden too, but not listed.
func (found *collapsed) add(hits []candidate, minScore float64) {
	for i := 1; i < len(hits); i++ {
		// A zombie ranks below its live copy even when the query names it, but must still be shown.
		if best, c := &hits[0], hits[i]; best.named || !c.named {
			if found.into[c.slot] = best.slot; c.score >= minScore {
				found.copies[best.slot] = append(found.copies[best.slot], c)
			}
		}
	}
}

// compareCopies orders the best first. Deprecation does not lower a score, so it breaks the tie.
func (x *Index[T]) compareCopies(a, b candidate) int {
	return cmp.Or(
		falseFirst(a.zombie, b.zombie),
		cmp.Compare(b.score, a.score),
		falseFirst(x.records[a.slot].signals.Deprecated, x.records[b.slot].signals.Deprecated),
		strings.Compare(a.id, b.id),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// copiesOf returns the values of the hits that one stands for, or nil.
func (x *Index[T]) copiesOf(s slot, found *collapsed) (values []T) {
	for _, c := range found.copies[s] {
		values = append(values, x.records[c.slot].value)
	}
	return values
}

// isCopy is hidesAsCopy for a search with text.
func (rk *ranker[T]) isCopy(s slot) bool {
	return rk.records[s].copied && rk.hidesAsCopy(s, rk.query, &rk.collapsed, func(s slot) (candidate, bool) {
		if rk.rawScores[s] == 0 { // as it is for every hidden document
			return candidate{}, false
		}
		return rk.candidate(s), rk.query.accepts(&rk.records[s]) && !rk.losesToNearDuplicate(s)
	})
}
