package search

import (
	"bytes"
	"slices"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/cespare/xxhash/v2"
)

// A term is the hash of a stem, or of a CJK unigram or bigram. Hashes
// keep strings, and so pointers, out of the index. Among a million terms, the
// chance of any collision is below one in ten million.
type term uint64

// The low bits of a term say what kind it is.
const (
	numberBit   term = 1 << iota
	particleBit      // see particles
	pairBit          // a CJK bigram
	kindBits    = numberBit | particleBit | pairBit
)

func termOf(text []byte) term {
	t := term(xxhash.Sum64(text)) &^ kindBits
	if len(bytes.TrimLeft(text, "0123456789")) == 0 {
		return t | numberBit
	}
	return t
}

func (t term) isNumber() bool   { return t&numberBit != 0 }
func (t term) isParticle() bool { return t&particleBit != 0 }
func (t term) isPair() bool     { return t&pairBit != 0 }

// containsTerm needs sorted terms.
func containsTerm(terms []term, t term) bool {
	_, found := slices.BinarySearch(terms, t)
	return found
}

// distinct sorts terms in place, and drops repeats.
func distinct(terms []term) []term {
	slices.Sort(terms)
	return slices.Compact(terms)
}

const (
	noTerm      term = 0 // a stop word
	clauseBreak term = 8 // where one part of a query may end and another begin
)

const (
	// maxStemmedBytes is in bytes. Anything longer is an identifier, not a word.
	maxStemmedBytes = 32
	// maxStems bounds an analyzer's cache of stems.
	maxStems = 1 << 15
)

// An analyzer turns text into terms. It is reused for its buffers and its cache of
// stems, which is many times faster than stemming.
type analyzer struct {
	characters []character
	tokens     []token
	word       []byte
	stems      map[uint64]term // by the hash of the word as written
}

// A token is a term and the characters that it came from.
type token struct {
	term       term
	start, end int
	compound   bool // a whole identifier, whose parts are tokens too
}

// searchable is false for tokens that have no postings.
func (t token) searchable() bool { return t.term != clauseBreak && !t.term.isParticle() }

func newAnalyzer() *analyzer { return &analyzer{stems: map[uint64]term{}} }

var analyzers = sync.Pool{New: func() any { return newAnalyzer() }}

// tokenize returns tokens that are valid until the next call.
func (a *analyzer) tokenize(text string) []token {
	a.characters, a.tokens = appendCharacters(a.characters[:0], text), a.tokens[:0]
	var end int
	for start := 0; start < len(a.characters)-1; start = end {
		end = start + 1
		switch class := a.characters[start].class; {
		case class == cjk:
			a.addGram(start, end)
			if a.characters[end].class == cjk {
				a.addGram(start, end+1)
			}
		case class.inWord():
			for a.characters[end].class.inWord() {
				end++
			}
			a.addWord(start, end)
		case endsClause(a.characters[start], a.characters[end]):
			a.add(clauseBreak, start, end)
		}
	}
	return a.tokens
}

// phrase gives the distinct terms of a text, particles included.
func (a *analyzer) phrase(text string) []term {
	tokens := a.tokenize(text)
	terms := make([]term, 0, len(tokens))
	for _, t := range tokens {
		if t.term != clauseBreak && !t.compound {
			terms = append(terms, t.term)
		}
	}
	return distinct(terms)
}

// textOf returns a range of the last tokenized text, case-folded.
func (a *analyzer) textOf(start, end int) string {
	a.word = appendFolded(a.word[:0], a.characters[start:end])
	return string(a.word)
}

func (a *analyzer) add(t term, start, end int) {
	if t != noTerm {
		a.tokens = append(a.tokens, token{term: t, start: start, end: end})
	}
}

func (a *analyzer) addWord(start, end int) {
	word, part := a.characters[start:end], 0
	for i := 1; i < len(word); i++ {
		if startsPart(word, i) {
			a.add(a.termFor(word[part:i]), start+part, start+i)
			part = i
		}
	}
	a.add(a.termFor(word[part:]), start+part, end)
	if part == 0 {
		return
	}
	if whole := a.termFor(word); whole != noTerm { // so that "youtube" finds YouTube
		a.tokens = append(a.tokens, token{term: whole, start: start, end: end, compound: true})
	}
}

func (a *analyzer) addGram(start, end int) {
	a.word = appendFolded(a.word[:0], a.characters[start:end])
	t, isGrammar := functionWords[string(a.word)]
	if !isGrammar {
		if t = termOf(a.word); end-start == 2 {
			t |= pairBit
		}
	}
	a.add(t, start, end)
}

func (a *analyzer) termFor(word []character) term {
	if word[0].class == symbol && word[len(word)-1].class == symbol {
		return noTerm
	}
	a.word = appendSpelled(a.word[:0], word)
	if len(a.word) > maxStemmedBytes || word[len(word)-1].class == digit {
		return termOf(a.word)
	}
	written := xxhash.Sum64(a.word)
	t, known := a.stems[written]
	if !known {
		if len(a.stems) == maxStems {
			clear(a.stems)
		}
		if t, known = functionWords[string(a.word)]; !known {
			t = termOf([]byte(stem(string(a.word))))
		}
		a.stems[written] = t
	}
	return t
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// nameTerms returns two terms for the whole text: exact is the text as written, and loose only its
// letters and digits, so that getWeather matches get-weather. A prefix byte keeps each apart from any word.
func (a *analyzer) nameTerms(text string) (exact, loose term) {
	a.characters = appendCharacters(a.characters[:0], text)
	return a.asName()
}

// asName gives the name terms of the text last read.
func (a *analyzer) asName() (exact, loose term) {
	a.word = appendFolded(append(a.word[:0], '='), a.characters)
	exact = termOf(a.word)

	a.word = appendSpelled(append(a.word[:0], '~'), a.characters)
	if len(a.word) == 1 { // punctuation alone names nothing
		return exact, exact
	}
	return exact, termOf(a.word)
}
