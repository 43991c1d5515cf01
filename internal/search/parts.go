package search

import (
	"cmp"
	"slices"
)

const (
	// maxParts bounds the work for one request. The last part takes the rest.
	maxParts = 12
	// minPartTerms, in terms, keeps "salt and pepper" together.
	minPartTerms = 2
	// partWeight discounts a part's score, since a wrong skill matches a part more easily than a whole query.
	partWeight = 0.85

	// The top hit already covers a part if its raw score for that part is coveredShare of the
	// best skill's, or is at least fullCoverage.
	coveredShare = 0.6
	fullCoverage = 0.7 * unit

	// A promoted skill whose raw score is at least strongMatch scores no less than the hit at strongMatchRank.
	strongMatch     = 0.5 * unit
	strongMatchRank = 3
)

// A part is a clause of the query that may need a skill of its own.
type part struct {
	start, end int // in characters
	number     int
}

// eachPart splits the tokens at each clause break that leaves enough words, and visits each run.
func eachPart(tokens []token, visit func(number, first, end int)) {
	number, first, words := 0, 0, 0
	for i, t := range tokens {
		switch {
		case t.searchable():
			words++
		case t.term == clauseBreak && words >= minPartTerms && number < maxParts-1:
			visit(number, first, i)
			number, first, words = number+1, i+1, 0
		}
	}
	if first < len(tokens) {
		visit(number, first, len(tokens))
	}
}

// promoteParts promotes the best skill for each part of the query that the top hit does not cover.
// Otherwise skills similar to the top hit, or to the longest part, would fill the results. The result is unsorted.
func (rk *ranker[T]) promoteParts(ranked []candidate) []candidate {
	if len(ranked) == 0 || rk.query.Limit == 1 || rk.rawScores[ranked[0].slot]&nameBits != 0 {
		return ranked
	}
	ranked[0].precedence = 2
	top := ranked[0]
	var promoted []candidate
	eachPart(rk.tokens, func(number, first, end int) {
		if number == 0 && end >= len(rk.tokens)-1 {
			return // the whole query
		}
		queryTerms := rk.matchesOf(number)
		scale := scaleOf(queryTerms)
		topScore := float64(rk.records[top.slot].rawScoreOf(queryTerms, scale))
		if topScore >= fullCoverage {
			return
		}
		best, found := rk.bestForPart(queryTerms, scale)
		if !found {
			return
		}
		partScore := rk.records[best].rawScoreOf(queryTerms, scale)
		if topScore >= coveredShare*float64(partScore) {
			return
		}
		relevance := min(top.score, rk.blend(rawScore(partWeight*float64(partScore)), best).relevance())
		if float64(partScore) >= strongMatch && len(ranked) >= strongMatchRank {
			relevance = max(relevance, ranked[strongMatchRank-1].score)
		}
		if c := rk.newCandidate(best, relevance, queryTerms); c.score > rk.candidate(best).score {
			c.precedence = 1
			c.part = &part{start: rk.tokens[first].start, end: rk.tokens[end-1].end, number: number}
			promoted = append(promoted, c)
		}
	})

	// A skill that answers several parts keeps its best score.
	slices.SortStableFunc(promoted, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.slot, b.slot), compareCandidates(a, b)) })
	promoted = slices.CompactFunc(promoted, func(a, b candidate) bool { return a.slot == b.slot })
	ranked = slices.DeleteFunc(ranked, func(c candidate) bool {
		return slices.ContainsFunc(promoted, func(l candidate) bool { return l.slot == c.slot })
	})
	return append(ranked, promoted...)
}

// matchesOf returns the matches of one part. The slice is valid until the next call.
func (q *parsedQuery) matchesOf(number int) []match {
	q.partMatches = q.partMatches[:0]
	for i := range q.matches {
		if q.matches[i].parts&(1<<number) != 0 {
			q.partMatches = append(q.partMatches, q.matches[i])
		}
	}
	return q.partMatches
}

// bestForPart finds the live skill that best matches a part. It reads only the postings of the rarer
// terms, which are short and carry most of the weight. Common terms count through the whole query's score.
func (rk *ranker[T]) bestForPart(queryTerms []match, scale float64) (_ slot, found bool) {
	longest := rk.maxPostingsToRead(queryTerms)
	if len(rk.partScores) < len(rk.records) {
		rk.partScores = make([]rawScore, cap(rk.records))
	}
	for i := range queryTerms {
		if m := &queryTerms[i]; len(m.postings) <= longest {
			accumulate(rk.partScores, m.postings, m.scaled(scale))
		}
	}

	var best candidate
	var threshold rawScore
	sums, whole := rk.partScores, rk.rawScores
	for i := range queryTerms {
		if len(queryTerms[i].postings) > longest {
			continue
		}
		for _, p := range queryTerms[i].postings {
			s := p.slot()
			own := sums[s]
			sums[s] = 0 // which also marks the document as seen
			sum := own + (whole[s]&^nameBits)/2
			if own == 0 || sum < threshold {
				continue
			}
			c := rk.newCandidate(s, sum.relevance(), queryTerms)
			if !c.zombie && (!found || compareCandidates(c, best) < 0) && rk.eligible(s) {
				best, found, threshold = c, true, minRawScore(c.score)
			}
		}
	}
	return best.slot, found
}

// maxPostingsToRead returns the length of the longest postings list that bestForPart reads. That covers
// the few rarest terms unless they are common, and always the rarest one.
func (rk *ranker[T]) maxPostingsToRead(queryTerms []match) int {
	lengths := make([]int, 0, 64)
	for i := range queryTerms {
		if n := len(queryTerms[i].postings); n > 0 {
			lengths = append(lengths, n)
		}
	}
	if len(lengths) == 0 {
		return 0
	}
	slices.Sort(lengths)
	const cheap, rareTerms, commonShare = 32, 8, 24
	return max(cheap, lengths[0], min(lengths[min(len(lengths), rareTerms)-1], rk.view.size/commonShare))
}
