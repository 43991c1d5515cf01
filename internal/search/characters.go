package search

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is a character's role in tokenizing.
type class uint8

const (
	separator class = iota
	lower           // or a letter with no case
	upper
	digit
	symbol    // punctuation that is part of a name: see markSymbols
	cjk       // Chinese, Japanese or Korean, which are indexed as unigrams and bigrams
	invisible // soft hyphens, joiners and the like, which pasted text carries
)

// A character is folded for matching, but its class remembers its case.
type character struct {
	folded rune
	class  class
}

// appendCharacters normalises text, and ends it with a separator.
func appendCharacters(characters []character, text string) []character {
	for _, r := range norm.NFKC.String(text) {
		switch {
		case 'a' <= r && r <= 'z':
			characters = append(characters, character{r, lower})
		case 'A' <= r && r <= 'Z':
			characters = append(characters, character{r - 'A' + 'a', upper})
		case '0' <= r && r <= '9':
			characters = append(characters, character{r, digit})
		case r < utf8.RuneSelf:
			characters = append(characters, character{r, separator})
		default:
			if c := classify(r); c.class != invisible {
				characters = append(characters, c)
			}
		}
	}
	characters = append(characters, character{' ', separator})
	markSymbols(characters)
	return characters
}

func classify(r rune) character {
	const longVowel = 'ー' // used by both kinds of kana, so Unicode lists it under neither
	switch {
	case r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return character{r, cjk}
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return character{r, invisible}
	case unicode.IsDigit(r):
		return character{r, digit}
	case unicode.IsUpper(r):
		return character{withoutAccent(unicode.ToLower(r)), upper}
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return character{withoutAccent(r), lower}
	}
	return character{r, separator}
}

// withoutAccent leaves other scripts alone, where a mark may make another letter.
func withoutAccent(r rune) rune {
	if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil && unicode.Is(unicode.Latin, r) {
		r, _ = utf8.DecodeRune(parts)
	}
	return r
}

func (c class) isLetter() bool { return c == lower || c == upper }
func (c class) inWord() bool   { return lower <= c && c <= symbol }

// startsPart reports whether word[i] begins a new part of an identifier, as in
// get|HTTP|Status|2.
func startsPart(word []character, i int) bool {
	before, here := word[i-1].class, word[i].class
	if before == symbol || here == symbol {
		return symbolStartsPart(word, i)
	}
	if before != here {
		return before != upper || here != lower
	}
	if here != upper || i+1 == len(word) || word[i+1].class != lower {
		return false
	}
	isPluralAcronym := i+2 == len(word) && word[i+1].folded == 's' // URLs
	return !isPluralAcronym
}

// endsClause is false for the marks inside 3.5 and example.com.
func endsClause(c, next character) bool {
	switch c.folded {
	case '。', '?', '!', ';', '\n':
		return true
	case '.':
		return next.class == separator
	}
	return false
}

func appendFolded(text []byte, characters []character) []byte {
	for _, c := range characters {
		text = utf8.AppendRune(text, c.folded)
	}
	return text
}
