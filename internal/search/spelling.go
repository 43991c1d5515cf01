package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// guessWeight is what a mended or completed word is worth beside a typed one.
	guessWeight = 0.7
	// mostReadings and mostMended bound the work for a word, and for a request.
	mostReadings = 8
	mostMended   = 16
	// longestPartialName is in terms. In a sentence, a short unknown word is a
	// value to pass and not the start of a name.
	longestPartialName = 4
)

// mendSpelling adds, for each word that no document holds, the words that it may
// stand for. The word itself stays, with what is left of its weight.
func (k *contest[T]) mendSpelling() {
	var guesses []match
	for i, tried := 0, 0; i < len(k.matches) && tried < mostMended; i++ {
		m := &k.matches[i]
		t := k.tokens[m.token]
		if m.postings != nil || !t.searchable() || t.compound || !k.isSpelled(t) {
			continue
		}
		tried++
		readings := k.readings(k.spelling(t.start, t.end), len(k.matches) <= longestPartialName)
		if len(readings) == 0 {
			continue
		}
		// Readings all weigh as the commonest, so that none wins for being rare.
		weight := guessWeight * rarity(len(readings[0].postings), len(k.slots))
		m.weight = math.Sqrt(max(0, m.weight*m.weight-float64(len(readings))*weight*weight))
		for _, reading := range readings {
			reading.weight, reading.token, reading.parts = weight, m.token, m.parts
			guesses = append(guesses, reading)
		}
	}
	for _, guess := range guesses {
		if at, found := k.find(guess.term); !found {
			k.terms, k.matches = slices.Insert(k.terms, at, guess.term), slices.Insert(k.matches, at, guess)
		}
	}
}

// readings gives the likeliest words that were meant, commonest first.
func (k *contest[T]) readings(typed string, mayBePrefix bool) []match {
	words := k.vocabulary.neighbours(typed)
	if mayBePrefix {
		words = append(words, k.vocabulary.completions(typed)...)
	}
	readings := make([]match, len(words))
	for i, text := range words {
		t := k.vocabulary.words[text].term
		readings[i] = match{term: t, postings: k.postings[t], readAs: text}
	}
	slices.SortFunc(readings, func(a, b match) int {
		return cmp.Or(cmp.Compare(len(b.postings), len(a.postings)), cmp.Compare(a.term, b.term), cmp.Compare(a.readAs, b.readAs))
	})
	readings = slices.CompactFunc(readings, func(a, b match) bool { return a.term == b.term })
	return readings[:min(len(readings), mostReadings)]
}
