package manifest

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// duplicateOverlap is the share of terms that near-duplicate descriptions have in common.
// At 3/4, two descriptions of four terms may differ in one.
const duplicateOverlap = 0.75

// NearTwins reports whether two descriptions are nearly the same.
func NearTwins(a, b string) bool {
	first, second := terms(a), terms(b)
	shared := 0
	for term := range first {
		if second[term] {
			shared++
		}
	}
	return shared > 0 && float64(2*shared) >= duplicateOverlap*float64(len(first)+len(second))
}

// terms returns the words of a text. In scripts that are written without spaces,
// each character counts as one.
func terms(text string) map[string]bool {
	set := map[string]bool{}
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(text)) {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			set[string(r)] = true
			spaced.WriteByte(' ')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		set[word] = true
	}
	return set
}
