package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// correctionWeight is the weight of a corrected or completed word, relative to a typed one.
	correctionWeight = 0.7
	// maxCorrections and maxCorrectedWords bound the work for a word, and for a request.
	maxCorrections    = 8
	maxCorrectedWords = 16
	// maxPrefixQueryTerms limits prefix completion to short queries. In a sentence, a short
	// unknown word is a parameter value and not the start of a name.
	maxPrefixQueryTerms = 4
)

// correctSpelling expands each word that is in no visible document with its likely corrections.
// The word itself stays in the query, with the weight that is left.
func (rk *ranker[T]) correctSpelling() {
	var guesses []match
	for i, tried := 0, 0; i < len(rk.matches) && tried < maxCorrectedWords; i++ {
		m := &rk.matches[i]
		t := rk.tokens[m.token]
		if len(m.postings) > 0 || !t.searchable() || t.compound || !rk.isCorrectable(t) {
			continue
		}
		tried++
		corrections := rk.corrections(rk.textOf(t.start, t.end), len(rk.matches) <= maxPrefixQueryTerms)
		if len(corrections) == 0 {
			continue
		}
		// Every correction gets the weight of the commonest, so that none wins for being rare.
		weight := correctionWeight * idf(len(corrections[0].postings), rk.view.size)
		m.weight = math.Sqrt(max(0, m.weight*m.weight-float64(len(corrections))*weight*weight))
		for _, correction := range corrections {
			correction.weight, correction.token, correction.parts = weight, m.token, m.parts
			guesses = append(guesses, correction)
		}
	}
	for _, guess := range guesses {
		if at, found := rk.find(guess.term); !found {
			rk.terms, rk.matches = slices.Insert(rk.terms, at, guess.term), slices.Insert(rk.matches, at, guess)
		}
	}
}

// corrections returns the words that were probably meant, commonest first.
func (rk *ranker[T]) corrections(typed string, mayBePrefix bool) []match {
	words := rk.vocabulary.neighbours(typed)
	if mayBePrefix {
		words = append(words, rk.vocabulary.completions(typed)...)
	}
	corrections := make([]match, 0, len(words))
	for _, text := range words {
		if w := rk.vocabulary.words[text]; w.isIn(&rk.view) {
			corrections = append(corrections, match{term: w.term, postings: rk.postingsOf(w.term), readAs: text})
		}
	}
	slices.SortFunc(corrections, func(a, b match) int {
		return cmp.Or(cmp.Compare(len(b.postings), len(a.postings)), cmp.Compare(a.term, b.term), cmp.Compare(a.readAs, b.readAs))
	})
	corrections = slices.CompactFunc(corrections, func(a, b match) bool { return a.term == b.term })
	return corrections[:min(len(corrections), maxCorrections)]
}
