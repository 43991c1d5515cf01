package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is a signed number, a run of letters and digits, or one Chinese or
// Japanese character, since those are written without spaces.
var wordPattern = regexp.MustCompile(
	`\B-\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)+|[\p{Han}\p{Hiragana}\p{Katakana}]|[^\p{Han}\p{Hiragana}\p{Katakana}\pP\pS\pZ\pC]+`)

type word struct {
	typed, folded string
	before, after string // the spaces and punctuation on each side
	character     bool   // Chinese or Japanese
	grammar       bool   // part of one of the grammarWords
}

func (w word) isNumber() bool { return strings.Trim(w.folded, "-0123456789.,") == "" }

// singular is crude, since it only has to be the same for "dollar" and "dollars".
func (w word) singular() string {
	if len(w.folded) <= len("yes") {
		return w.folded
	}
	return strings.TrimSuffix(w.folded, "s")
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

type words []word

// A span is the words from start up to end.
type span struct{ start, end int }

func (s span) contains(other span) bool { return s.start <= other.start && other.end <= s.end }

func split(text string) words {
	text = norm.NFKC.String(text)
	places := wordPattern.FindAllStringIndex(text, -1)
	all, end := make(words, len(places)), 0
	for i, place := range places {
		typed := text[place[0]:place[1]]
		first, _ := utf8.DecodeRuneInString(typed)
		all[i] = word{
			typed: typed, folded: strings.ToLower(typed), before: text[end:place[0]], after: text[place[1]:],
			character: unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana),
		}
		if end = place[1]; i > 0 {
			all[i-1].after = all[i].before
		}
	}
	for i := range all {
		for j := range all.lengthAt(i, grammarWords) {
			all[i+j].grammar = true
		}
	}
	return all
}

// at returns "" beyond either end.
func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i].folded
}

func (w words) equal(other words) bool {
	return slices.EqualFunc(w, other, func(a, b word) bool { return a.folded == b.folded })
}

// key is the same for phrases that differ only by case, spacing or a plural.
func (w words) key() string {
	var key strings.Builder
	for i, word := range w {
		if i > 0 && (!word.character || !w[i-1].character) {
			key.WriteByte(' ')
		}
		key.WriteString(word.singular())
	}
	return key.String()
}

// lengthAt returns the length of the longest member of a set that starts at i, or 0.
func (w words) lengthAt(i int, set wordSet) int {
	for n := min(maxListedLength, len(w)-i); n > 0; n-- {
		if set[w[i:i+n].key()] {
			return n
		}
	}
	return 0
}

// lengthBefore is lengthAt for one that ends before i.
func (w words) lengthBefore(i int, set wordSet) int {
	for n := min(maxListedLength, i); n > 0; n-- {
		if set[w[i-n:i].key()] {
			return n
		}
	}
	return 0
}

// isNegated looks one word past the nearest, for "not in euros" and "不要欧元".
func (w words) isNegated(at int) bool { return negations[w.at(at-1)] || negations[w.at(at-2)] }

// followsNameOf reports whether the word before a place is part of a parameter's name,
// as "to" is of to_currency.
func (w words) followsNameOf(at int, p *parameter) bool {
	return slices.Contains(p.nameWords, w.at(at-1))
}

// isDistinctive reports whether the words at a place could hardly be there by chance.
func (w words) isDistinctive(at span) bool {
	first := w[at.start]
	allCaps := len(first.typed) > 1 && first.typed == strings.ToUpper(first.typed)
	return at.end-at.start > 1 || !first.isNumber() && len([]rune(first.typed)) > 1 && (allCaps || !commonWords[first.folded])
}

// A Sentence is a request or an example's query, indexed so that a long one can be compared with many skills.
type Sentence struct {
	words
	places  map[string][]int // by singular
	numbers []int            // the words that have a digit
}

// Read prepares a request for Params.
func Read(text string) *Sentence {
	s := &Sentence{words: split(text), places: map[string][]int{}}
	for i, word := range s.words {
		s.places[word.singular()] = append(s.places[word.singular()], i)
		if hasDigit(word.folded) {
			s.numbers = append(s.numbers, i)
		}
	}
	return s
}

// findLoosely returns where a phrase is, in the singular or the plural.
func (s *Sentence) findLoosely(phrase words) (found []span) {
	if len(phrase) == 0 {
		return nil
	}
	for _, start := range s.places[phrase[0].singular()] {
		end := min(start+len(phrase), len(s.words))
		if slices.EqualFunc(s.words[start:end], phrase, func(a, b word) bool { return a.singular() == b.singular() }) {
			found = append(found, span{start, end})
		}
	}
	return found
}

// find returns where exactly that phrase is, and is not negated.
func (s *Sentence) find(phrase words) []span {
	return slices.DeleteFunc(s.findLoosely(phrase), func(at span) bool {
		return !s.words[at.start:at.end].equal(phrase) || s.isNegated(at.start)
	})
}

// overlap is the Jaccard index of two sentences' words. It costs the length of s.
func (s *Sentence) overlap(other *Sentence) float64 {
	shared := 0
	for word := range s.places {
		if other.places[word] != nil {
			shared++
		}
	}
	return float64(shared) / float64(max(len(s.places)+len(other.places)-shared, 1))
}
