package scan

import (
	"slices"

	"skillshub/api"
)

// Patterns are slow, so each runs only on windows of text around its keywords.
const (
	windowBefore = 64
	windowAfter  = 256
	keyAfter     = 16 << 10 // a private key runs over many lines
	maxToken     = 4 << 10  // how far a window grows to finish its last word
	maxMerged    = 2 << 10  // listing a pattern's matches can be quadratic in the window

	// secretBudget limits the total size of one package's windows. Text
	// made of keywords would otherwise cost its size times the number of rules.
	secretBudget = 16 << 20
	// matchCost is the cost of classifying one match, in bytes of the budget.
	matchCost = 256
)

var scanLimit = rule{"scan-limit",
	"The package has more credential-like text than the scan reads, so it may hold secrets from this file on. " +
		"Leave generated data out of the package."}

// A secretSearch finds credentials in the files of one package.
type secretSearch struct{ budget int }

func (search *secretSearch) find(s *source) {
	if search.budget < 0 {
		return
	}
	set := gitleaks()
	for i, windows := range search.windows(s, set) {
		r := set.Rules[i]
		if r.Regex == "" && r.appliesTo(s.path) { // a key store, known by its name
			s.report(r.finding(), api.SeveritySevere, 0)
		}
		for _, window := range windows {
			if search.budget >= 0 && len(s.severe) < maxLines {
				search.match(s, set, r, window)
			}
		}
	}
	if search.budget < 0 {
		s.report(scanLimit, api.SeveritySevere, 0)
	}
}

// windows returns, for each rule, the parts of the text that it could match.
func (search *secretSearch) windows(s *source, set *ruleSet) [][]span {
	windows := make([][]span, len(set.Rules))
	applies := make([]bool, len(set.Rules))
	for i, r := range set.Rules {
		applies[i] = r.appliesTo(s.path)
	}
	folded, opaque := preprocess(s.text)
	set.keywords.Walk(folded, func(last, length, keyword int64) bool {
		at := int(last - length + 1)
		if !slices.Contains(opaque[max(at/block-1, 0):min(at/block+4, len(opaque))], true) {
			return true
		}
		for _, i := range set.rulesOf[keyword] {
			if applies[i] {
				windows[i] = search.addWindow(windows[i], s.text, at, set.Rules[i])
			}
		}
		return search.budget >= 0
	})
	return windows
}

// addWindow adds the window for a keyword at an offset, and deducts it from the budget.
func (search *secretSearch) addWindow(windows []span, text []byte, at int, r *secretRule) []span {
	after := windowAfter
	if r.ID == privateKeyRule {
		after = keyAfter
	}
	next := span{max(at-windowBefore, 0), min(at+after, len(text))}
	var last *span
	if len(windows) > 0 {
		if last = &windows[len(windows)-1]; next.end <= last.end {
			return windows
		}
	}
	for limit := min(next.end+maxToken, len(text)); next.end < limit && text[next.end-1] > ' '; {
		next.end++
	}
	if last != nil && next.start <= last.end && next.start-last.start < maxMerged {
		search.budget -= next.end - last.end
		last.end = next.end
		return windows
	}
	search.budget -= next.end - next.start
	return append(windows, next)
}

func (search *secretSearch) match(s *source, set *ruleSet, r *secretRule, window span) {
	text := s.text[window.start:window.end]
	for _, match := range r.pattern().FindAllSubmatchIndex(text, -1) {
		search.budget -= matchCost
		at := r.secretIn(match)
		if at.start == 0 && window.start > 0 || at.end == len(text) && window.end < len(s.text) {
			continue // the window may have cut a word here
		}
		name := match[0]
		for name > max(match[0]-windowBefore, 0) && isName(text[name-1]) {
			name--
		}
		secret := text[at.start:at.end]
		if set.dismisses(r, text[name:match[1]], secret) {
			continue
		}
		if severity, found := r.classify(secret); found {
			s.report(r.finding(), severity, window.start+at.start)
		}
	}
}

const (
	block = 64
	// blobDepth is the length of unbroken base64 after which a keyword is assumed to be chance.
	blobDepth = 128
)

// preprocess returns the text in lower case, without the insides of base64 blobs,
// and says which of its blocks hold an opaque word: 8 letters and digits with a
// digit among them, or 18 without. Credentials have one, and prose has few.
func preprocess(text []byte) (folded []byte, opaque []bool) {
	folded, opaque = make([]byte, len(text)), make([]bool, len(text)/block+1)
	word, blob, digit := 0, 0, false
	for i, c := range text {
		switch {
		case isAlnum(c):
			word, blob, digit = word+1, blob+1, digit || isDigit(c)
			if word >= 18 || word >= 8 && digit {
				opaque[i/block] = true
			}
		case c == '+' || c == '/':
			word, blob, digit = 0, blob+1, false
		default:
			word, blob, digit = 0, 0, false
		}
		if blob <= blobDepth {
			folded[i] = lower(c)
		}
	}
	return folded, opaque
}
