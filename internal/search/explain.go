package search

import (
	"cmp"
	"fmt"
	"slices"

	"skillshub/api"
)

func (rk *ranker[T]) explain(c candidate) *api.Explanation {
	explanation := rk.explainSignals(c)
	queryTerms, scale := rk.matches, rk.scale
	if c.part != nil {
		queryTerms = rk.matchesOf(c.part.number)
		scale, explanation.Part = scaleOf(queryTerms), rk.textOf(c.part.start, c.part.end)
	}
	rk.explainWords(explanation, &rk.records[c.slot], queryTerms, scale)
	if len(rk.cosines) > 0 && rk.cosines[c.slot] != noCosine {
		explanation.Meaning = new(rk.semanticScore(c.slot).relevance())
	}
	if own := max(minOwnRelevance, rk.ownScore(c.slot).relevance()); c.part == nil && !c.named && own < c.relevance {
		// The words that were learned are other callers' requests, so only their effect is shown.
		explanation.Relevance = own
		explanation.Factors = append(explanation.Factors, api.Factor{
			Name: api.FactorLearned, Value: c.relevance / own, Reason: "Requests like this one led to successful calls of the skill.",
		})
	}
	return explanation
}

// minOwnRelevance leaves the learned factor something to multiply, for a skill that is found by use alone.
const minOwnRelevance = 0.01

// explainSignals gives the factors that lead from relevance to score.
func (x *Index[T]) explainSignals(c candidate) *api.Explanation {
	explanation := &api.Explanation{Relevance: c.relevance, Matched: []api.MatchedWord{}, Missed: []string{}}
	product := c.relevance
	add := func(name string, value float64, reason string) {
		explanation.Factors = append(explanation.Factors, api.Factor{Name: name, Value: value, Reason: reason})
		product *= value
	}
	if c.named && !c.zombie {
		add(api.FactorExactName, c.score,
			"The query is the skill's name, so it ranks first. Health and spelling only order skills of one name.")
		return explanation
	}
	add(api.FactorHealth, x.records[c.slot].signals.Health, "Set by the skill's recent calls; 1 with no record.")
	if c.negative != nil {
		add(api.FactorNegativeIntent, negativeFactor,
			fmt.Sprintf("The query is nearer to the negative intent %q than to any positive text.", c.negative.text))
	}
	if c.zombie && product > 0 {
		add(api.FactorZombie, c.score/product, "A zombie ranks below every live skill that fits.")
	}
	return explanation
}

const (
	// maxExplainedWords and maxWordLength, in characters, keep the explanation of a long query short.
	maxExplainedWords = 32
	maxWordLength     = 64
)

// explainWords reports a correction only if this skill contains the word.
func (rk *ranker[T]) explainWords(explanation *api.Explanation, r *record[T], queryTerms []match, scale float64) {
	found, total := r.contributions(queryTerms, scale)
	explanation.Words = total.relevance()

	matched := map[int32]bool{} // by token, which a correction shares with the word typed
	for i, c := range found {
		matched[c.token] = true
		if i >= maxExplainedWords {
			explanation.Truncated = true
			continue
		}
		typed := rk.typed(c.token)
		word := api.MatchedWord{Word: cmp.Or(c.readAs, typed), Fields: c.entry.fieldNames(), Weight: float64(c.score) / float64(max(1, total))}
		explanation.Matched = append(explanation.Matched, word)
		if c.readAs != "" {
			explanation.Corrections = append(explanation.Corrections, api.Correction{Typed: typed, ReadAs: c.readAs})
		}
	}

	var missed []int32 // the first tokens, in order, and one more if there is one
	for i := range queryTerms {
		m := &queryTerms[i]
		isEarly := len(missed) <= maxExplainedWords || m.token < missed[maxExplainedWords]
		if isEarly && m.readAs == "" && !matched[m.token] && rk.tokens[m.token].searchable() {
			at, _ := slices.BinarySearch(missed, m.token)
			missed = slices.Insert(missed[:min(len(missed), maxExplainedWords)], at, m.token)
		}
	}
	if len(missed) > maxExplainedWords {
		missed, explanation.Truncated = missed[:maxExplainedWords], true
	}
	for _, token := range missed {
		explanation.Missed = append(explanation.Missed, rk.typed(token))
	}
}

func (q *parsedQuery) typed(token int32) string {
	t := q.tokens[token]
	return q.textOf(t.start, min(t.end, t.start+maxWordLength))
}

// A contribution is what one term of the query adds to a document's raw score.
type contribution struct {
	*match
	entry *entry
	score rawScore
}

// contributions returns the largest first, and their sum.
func (r *record[T]) contributions(queryTerms []match, scale float64) (found []contribution, total rawScore) {
	for i := range r.entries {
		e := &r.entries[i]
		if m := matchFor(queryTerms, e.term); m != nil {
			score := rawScore(m.scaled(scale) * uint32(e.impact))
			found, total = append(found, contribution{m, e, score}), total+score
		}
	}
	slices.SortStableFunc(found, func(a, b contribution) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.token, b.token))
	})
	return found, total
}

func (e *entry) fieldNames() (names []string) {
	for i := range fields {
		if e.fields&(1<<i) != 0 {
			names = append(names, fields[i].name)
		}
	}
	return names
}
