package search

import (
	"bytes"
	"slices"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
)

// A term is the hash of a stem, or of one or two unspaced characters. Hashes
// keep strings, and so pointers, out of the index. Among a million terms, the
// chance of any collision is below one in ten million.
type term uint64

// numberBit is set in the terms of numbers, and in no others.
const numberBit term = 1

func termOf(text []byte) term {
	t := term(xxhash.Sum64(text)) &^ numberBit
	if len(bytes.TrimLeft(text, "0123456789")) == 0 {
		return t | numberBit
	}
	return t
}

func (t term) isNumber() bool { return t&numberBit != 0 }

// distinct sorts terms in place, and drops repeats.
func distinct(terms []term) []term {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// noTerm stands for a stop word.
const noTerm term = 0

const (
	// longestStemmed is in bytes. Anything longer is an identifier, not a word.
	longestStemmed = 32
	// mostStems bounds an analyzer's memory of stems.
	mostStems = 1 << 15
)

// An analyzer turns text into terms. It is reused for its buffers, and because
// remembering a stem is many times faster than working it out.
type analyzer struct {
	characters []character
	word       []byte
	stems      map[uint64]term // by the hash of the word as written
}

var analyzers = sync.Pool{New: func() any { return &analyzer{stems: map[uint64]term{}} }}

// appendTerms appends the terms of text, repeats included. It also gives the
// text's length in words, counting two unspaced characters as one.
func (a *analyzer) appendTerms(terms []term, text string) (_ []term, length float64) {
	a.characters = appendCharacters(a.characters[:0], text)
	for rest := a.characters; len(rest) > 0; {
		end := 1
		switch {
		case rest[0].class == unspaced:
			terms = a.appendGram(terms, rest[:1])
			if rest[1].class == unspaced {
				terms = a.appendGram(terms, rest[:2])
			}
			length += 0.5
		case rest[0].class.inWord():
			for rest[end].class.inWord() {
				end++
			}
			before := len(terms)
			var isCompound bool
			terms, isCompound = a.appendParts(terms, rest[:end])
			length += float64(len(terms) - before)
			if isCompound { // so that "youtube" finds YouTube
				terms = a.appendStem(terms, rest[:end])
			}
		}
		rest = rest[end:]
	}
	return terms, length
}

func (a *analyzer) appendParts(terms []term, word []character) (_ []term, isCompound bool) {
	start := 0
	for i := 1; i < len(word); i++ {
		if startsPart(word, i) {
			terms = a.appendStem(terms, word[start:i])
			start = i
		}
	}
	return a.appendStem(terms, word[start:]), start > 0
}

func (a *analyzer) appendGram(terms []term, gram []character) []term {
	a.word = appendFolded(a.word[:0], gram)
	if stopWords[string(a.word)] {
		return terms
	}
	return append(terms, termOf(a.word))
}

func (a *analyzer) appendStem(terms []term, word []character) []term {
	a.word = appendFolded(a.word[:0], word)
	if len(a.word) > longestStemmed || word[len(word)-1].class == digit {
		return append(terms, termOf(a.word))
	}
	written := xxhash.Sum64(a.word)
	stemmed, known := a.stems[written]
	if !known {
		if len(a.stems) == mostStems {
			clear(a.stems)
		}
		stemmed = stem(string(a.word))
		a.stems[written] = stemmed
	}
	if stemmed == noTerm {
		return terms
	}
	return append(terms, stemmed)
}

func stem(word string) term {
	if stopWords[word] {
		return noTerm
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return termOf([]byte(env.Current()))
}

// nameTerms gives two terms for text as a whole: as it is spelled, and by its
// letters and digits alone, under which getWeather is get-weather. Their first
// bytes keep them apart from each other and from any word.
func (a *analyzer) nameTerms(text string) (spelled, loose term) {
	a.characters = appendCharacters(a.characters[:0], text)
	a.word = appendFolded(append(a.word[:0], '='), a.characters)
	spelled = termOf(a.word)

	a.word = append(a.word[:0], '~')
	for i, c := range a.characters {
		if c.class != separator {
			a.word = appendFolded(a.word, a.characters[i:i+1])
		}
	}
	if len(a.word) == 1 { // punctuation alone names nothing
		return spelled, spelled
	}
	return spelled, termOf(a.word)
}
