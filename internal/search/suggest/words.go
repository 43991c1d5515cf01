package suggest

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A word is a signed number, a run of letters and digits, or one Chinese or
// Japanese character, since those are written without spaces.
var wordPattern = regexp.MustCompile(`\B-\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)+|[\p{Han}\p{Hiragana}\p{Katakana}]|[^\p{Han}\p{Hiragana}\p{Katakana}\pP\pS\pZ\pC]+`)

var (
	negations = strings.Fields("not no without except 不 别 非")
	// commonWords are also codes: of countries, languages, currencies, switches.
	commonWords = strings.Fields("a i all am an and any are as at be by can do for get go he hi if in is it me my no of off on or so the to top try up us we")
)

type word struct{ typed, folded string }

type words []word

func split(text string) (all words) {
	for _, typed := range wordPattern.FindAllString(norm.NFKC.String(text), -1) {
		all = append(all, word{typed, strings.ToLower(typed)})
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

// find returns where a phrase begins, leaving out places where it is negated.
func (w words) find(phrase words) (places []int) {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(w); i++ {
		if !w[i : i+len(phrase)].equal(phrase) {
			continue
		}
		// "not in euros" and "不要欧元" have one word between.
		if !slices.Contains(negations, w.at(i-1)) && !slices.Contains(negations, w.at(i-2)) {
			places = append(places, i)
		}
	}
	return places
}

// followsNameOf reports whether the word before a place is part of a parameter's name,
// as "to" is of to_currency.
func (w words) followsNameOf(at int, parameter string) bool {
	return slices.ContainsFunc(split(parameter), func(part word) bool { return part.folded == w.at(at-1) })
}

// isDistinctive reports whether the words at a place could hardly be there by chance.
func (w words) isDistinctive(at, length int) bool {
	first := w[at]
	allCaps := len(first.typed) > 1 && first.typed == strings.ToUpper(first.typed)
	isNumber := strings.Trim(first.folded, "-0123456789.,") == ""
	return length > 1 || !isNumber && len([]rune(first.typed)) > 1 && (allCaps || !slices.Contains(commonWords, first.folded))
}

// overlap is the Jaccard index of two texts' words.
func (w words) overlap(other words) float64 {
	const mine, theirs = 1, 2
	seen := map[string]int{}
	for _, word := range w {
		seen[word.folded] |= mine
	}
	shared := 0
	for _, word := range other {
		if seen[word.folded] == mine {
			shared++
		}
		seen[word.folded] |= theirs
	}
	return float64(shared) / float64(max(len(seen), 1))
}
