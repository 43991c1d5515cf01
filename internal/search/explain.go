package search

import (
	"cmp"
	"fmt"
	"slices"

	"skillshub/api"
)

func (k *contest[T]) explain(c contender) *api.Explanation {
	explanation := k.explainStanding(c)
	asked, scale := k.matches, k.scale
	if c.part != nil {
		asked = k.matchesOf(c.part.number)
		scale, explanation.Part = scaleOf(asked), k.spelling(c.part.start, c.part.end)
	}
	k.explainWords(explanation, &k.records[c.slot], asked, scale)
	if len(k.cosines) > 0 && k.cosines[c.slot] != noCosine {
		explanation.Meaning = new(k.meaning(c.slot).relevance())
	}
	return explanation
}

// explainStanding gives the factors that lead from relevance to score.
func (x *Index[T]) explainStanding(c contender) *api.Explanation {
	explanation := &api.Explanation{Relevance: c.relevance, Matched: []api.MatchedWord{}, Missed: []string{}}
	product := c.relevance
	add := func(name string, value float64, reason string) {
		explanation.Factors = append(explanation.Factors, api.Factor{Name: name, Value: value, Reason: reason})
		product *= value
	}
	if c.named && !c.zombie {
		add(api.FactorExactName, c.score, "The query is the skill's name, so it ranks first. Health and spelling only order skills of one name.")
		return explanation
	}
	add(api.FactorHealth, x.records[c.slot].standing.Health, "Set by the skill's recent calls; 1 with no record.")
	if c.negative != nil {
		add(api.FactorNegativeIntent, negativeFactor, fmt.Sprintf("The query is nearer to the negative intent %q than to any positive text.", c.negative.text))
	}
	if c.zombie && product > 0 {
		add(api.FactorZombie, c.score/product, "A zombie ranks below every live skill that fits.")
	}
	return explanation
}

// explainWords tells of a correction only when this skill holds the word, since
// others may have come from skills that the caller can't see.
func (k *contest[T]) explainWords(explanation *api.Explanation, r *record[T], asked []match, scale float64) {
	total := r.evidenceOf(asked, scale)
	explanation.Words = total.relevance()

	asked = slices.Clone(asked)
	slices.SortStableFunc(asked, func(a, b match) int { return cmp.Compare(a.token, b.token) })
	mended := map[string]bool{}
	for _, m := range asked {
		t := k.tokens[m.token]
		typed, e := k.spelling(t.start, t.end), r.entry(m.term)
		switch {
		case e != nil:
			share := float64(m.scaled(scale)) * float64(e.impact) / float64(max(1, total))
			explanation.Matched = append(explanation.Matched, api.MatchedWord{Word: cmp.Or(m.readAs, typed), Fields: e.fieldNames(), Weight: share})
			if m.readAs != "" {
				mended[typed] = true
				explanation.Corrections = append(explanation.Corrections, api.Correction{Typed: typed, ReadAs: m.readAs})
			}
		case m.readAs == "" && t.searchable():
			explanation.Missed = append(explanation.Missed, typed)
		}
	}
	explanation.Missed = slices.DeleteFunc(explanation.Missed, func(typed string) bool { return mended[typed] })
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
