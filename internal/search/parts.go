package search

import (
	"cmp"
	"slices"
)

const (
	// mostParts bounds the work for one request. The last part takes the rest.
	mostParts = 12
	// shortestPart, in terms, keeps "salt and pepper" together.
	shortestPart = 2
	// partWeight discounts a part, which a wrong skill fits more easily than the whole.
	partWeight = 0.85

	// The leader answers a part if it has this share of the champion's evidence
	// for it, or fullAnswer whatever the champion has.
	answered   = 0.6
	fullAnswer = 0.7 * unit

	// A champion with clearFit in evidence scores no less than the hit in clearPlace.
	clearFit   = 0.5 * unit
	clearPlace = 3
)

// A part is a stretch of a request that may ask for a skill of its own.
type part struct {
	start, end int // in characters
	number     int
}

// eachPart visits runs of tokens, cut at the pauses that leave enough words.
func eachPart(tokens []token, visit func(number, first, end int)) {
	number, first, words := 0, 0, 0
	for i, t := range tokens {
		switch {
		case t.searchable():
			words++
		case t.term == pause && words >= shortestPart && number < mostParts-1:
			visit(number, first, i)
			number, first, words = number+1, i+1, 0
		}
	}
	if first < len(tokens) {
		visit(number, first, len(tokens))
	}
}

// answerParts lifts the best skill for each part of a request that the leading
// hit leaves unanswered. Otherwise the look-alikes of the leader, or of the
// wordiest part, would take every place. The result is in no order.
func (k *contest[T]) answerParts(ranked []contender) []contender {
	if len(ranked) == 0 || k.query.Limit == 1 || k.evidence[ranked[0].slot]&nameBits != 0 {
		return ranked
	}
	ranked[0].precedence = 2
	leader := ranked[0]
	var lifted []contender
	eachPart(k.tokens, func(number, first, end int) {
		if number == 0 && end >= len(k.tokens)-1 {
			return // the whole request
		}
		asked := k.matchesOf(number)
		scale := scaleOf(asked)
		led := float64(k.records[leader.slot].evidenceOf(asked, scale))
		if led >= fullAnswer {
			return
		}
		champion, found := k.champion(asked, scale)
		if !found {
			return
		}
		fit := k.records[champion].evidenceOf(asked, scale)
		if led >= answered*float64(fit) {
			return
		}
		relevance := min(leader.score, k.blend(evidence(partWeight*float64(fit)), champion).relevance())
		if float64(fit) >= clearFit && len(ranked) >= clearPlace {
			relevance = max(relevance, ranked[clearPlace-1].score)
		}
		if c := k.judge(champion, relevance, asked); c.score > k.contender(champion).score {
			c.precedence = 1
			c.part = &part{start: k.tokens[first].start, end: k.tokens[end-1].end, number: number}
			lifted = append(lifted, c)
		}
	})

	// A skill that answers several parts keeps its best score.
	slices.SortStableFunc(lifted, func(a, b contender) int { return cmp.Or(cmp.Compare(a.slot, b.slot), compareContenders(a, b)) })
	lifted = slices.CompactFunc(lifted, func(a, b contender) bool { return a.slot == b.slot })
	ranked = slices.DeleteFunc(ranked, func(c contender) bool {
		return slices.ContainsFunc(lifted, func(l contender) bool { return l.slot == c.slot })
	})
	return append(ranked, lifted...)
}

// matchesOf gives the matches of one part, good until the next call.
func (r *request) matchesOf(number int) []match {
	r.partMatches = r.partMatches[:0]
	for i := range r.matches {
		if r.matches[i].parts&(1<<number) != 0 {
			r.partMatches = append(r.partMatches, r.matches[i])
		}
	}
	return r.partMatches
}

// champion finds the live skill that best answers a part. It reads only the
// postings of the rarer terms, which are short and carry most of the weight.
// The common terms have their say through the evidence for the whole request.
func (k *contest[T]) champion(asked []match, scale float64) (_ slot, found bool) {
	longest := k.longestTelling(asked)
	if len(k.partEvidence) < len(k.records) {
		k.partEvidence = make([]evidence, cap(k.records))
	}
	for i := range asked {
		if m := &asked[i]; len(m.postings) <= longest {
			accumulate(k.partEvidence, m.postings, m.scaled(scale))
		}
	}

	var best contender
	var bar evidence
	sums, whole := k.partEvidence, k.evidence
	for i := range asked {
		if len(asked[i].postings) > longest {
			continue
		}
		for _, p := range asked[i].postings {
			s := p.slot()
			own := sums[s]
			sums[s] = 0 // which also marks the document as seen
			sum := own + (whole[s]&^nameBits)/2
			if own == 0 || sum < bar {
				continue
			}
			c := k.judge(s, sum.relevance(), asked)
			if !c.zombie && (!found || compareContenders(c, best) < 0) && k.eligible(s) {
				best, found, bar = c, true, evidenceFor(c.score)
			}
		}
	}
	return best.slot, found
}

// longestTelling bounds the postings that champion reads: those of the few
// rarest terms unless they are common, and always those of the very rarest.
func (k *contest[T]) longestTelling(asked []match) int {
	lengths := make([]int, 0, 64)
	for i := range asked {
		if n := len(asked[i].postings); n > 0 {
			lengths = append(lengths, n)
		}
	}
	if len(lengths) == 0 {
		return 0
	}
	slices.Sort(lengths)
	const cheap, tellingTerms, commonShare = 32, 8, 24
	return max(cheap, lengths[0], min(lengths[min(len(lengths), tellingTerms)-1], len(k.slots)/commonShare))
}
