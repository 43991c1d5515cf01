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
	return explanation
}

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

// explainWords reports a correction only if this skill contains the word. Other corrections
// may come from skills that the caller can't see.
func (rk *ranker[T]) explainWords(explanation *api.Explanation, r *record[T], queryTerms []match, scale float64) {
	total := r.rawScoreOf(queryTerms, scale)
	explanation.Words = total.relevance()

	queryTerms = slices.Clone(queryTerms)
	slices.SortStableFunc(queryTerms, func(a, b match) int { return cmp.Compare(a.token, b.token) })
	corrected := map[string]bool{}
	for _, m := range queryTerms {
		t := rk.tokens[m.token]
		typed, e := rk.textOf(t.start, t.end), r.entry(m.term)
		switch {
		case e != nil:
			share := float64(m.scaled(scale)) * float64(e.impact) / float64(max(1, total))
			word := api.MatchedWord{Word: cmp.Or(m.readAs, typed), Fields: e.fieldNames(), Weight: share}
			explanation.Matched = append(explanation.Matched, word)
			if m.readAs != "" {
				corrected[typed] = true
				explanation.Corrections = append(explanation.Corrections, api.Correction{Typed: typed, ReadAs: m.readAs})
			}
		case m.readAs == "" && t.searchable():
			explanation.Missed = append(explanation.Missed, typed)
		}
	}
	explanation.Missed = slices.DeleteFunc(explanation.Missed, func(typed string) bool { return corrected[typed] })
	slices.SortStableFunc(explanation.Matched, func(a, b api.MatchedWord) int { return cmp.Compare(b.Weight, a.Weight) })
}

func (e *entry) fieldNames() (names []string) {
	for i := range fields {
		if e.fields&(1<<i) != 0 {
			names = append(names, fields[i].name)
		}
	}
	return names
}
