package search

import (
	"math/bits"
	"slices"
	"strings"
)

const (
	minPrefixLength = 3
	// minTypoLength is in letters. Shorter words are mostly one edit from another.
	minTypoLength = 5
)

// A vocabulary holds the catalog's words, unstemmed, for spelling correction. Each is indexed by its
// first two letters and by its last two, since one typo seldom changes both.
type vocabulary struct {
	words          map[string]*word
	byHead, byTail map[[2]byte][]spelling
}

// A word counts the documents that contain it.
type word struct {
	term    term
	public  int
	private map[uint32]int // by owner; nil for most words, to save memory
}

func (w *word) count(owner uint32, change int) {
	if owner == public {
		w.public += change
		return
	}
	if w.private == nil {
		w.private = map[uint32]int{}
	}
	if w.private[owner] += change; w.private[owner] == 0 {
		delete(w.private, owner)
	}
}

func (w *word) isIn(v *view) bool {
	if w.public > 0 || v.publicOnly {
		return w.public > 0
	}
	for owner := range w.private {
		if v.sees(owner) {
			return true
		}
	}
	return false
}

type spelling struct {
	text    string
	letters uint32 // see lettersOf
}

func newVocabulary() vocabulary {
	return vocabulary{words: map[string]*word{}, byHead: map[[2]byte][]spelling{}, byTail: map[[2]byte][]spelling{}}
}

func head(text string) [2]byte { return [2]byte{text[0], text[1]} }
func tail(text string) [2]byte { return head(text[len(text)-2:]) }

// lettersOf is the set of a word's letters. One edit changes at most two bits,
// which rules out most words without reading them.
func lettersOf(text string) (set uint32) {
	for i := range len(text) {
		set |= 1 << (text[i] % 32)
	}
	return set
}

// isCorrectable reports whether a token is a word that could be mistyped or cut short.
func (a *analyzer) isCorrectable(t token) bool {
	return t.end-t.start >= minPrefixLength && t.end-t.start <= maxStemmedBytes &&
		!slices.ContainsFunc(a.characters[t.start:t.end], func(c character) bool { return c.folded < 'a' || c.folded > 'z' })
}

func (v *vocabulary) add(words string, owner uint32) {
	for text := range strings.FieldsSeq(words) {
		w := v.words[text]
		if w == nil {
			text = strings.Clone(text) // so as not to keep the document's list alive
			w = &word{term: termOf([]byte(stem(text)))}
			v.words[text] = w
			s := spelling{text, lettersOf(text)}
			v.byHead[head(text)] = append(v.byHead[head(text)], s)
			v.byTail[tail(text)] = append(v.byTail[tail(text)], s)
		}
		w.count(owner, 1)
	}
}

func (v *vocabulary) remove(words string, owner uint32) {
	for text := range strings.FieldsSeq(words) {
		w := v.words[text]
		if w.count(owner, -1); w.public == 0 && len(w.private) == 0 {
			delete(v.words, text)
			isGone := func(s spelling) bool { return s.text == text }
			v.byHead[head(text)] = slices.DeleteFunc(v.byHead[head(text)], isGone)
			v.byTail[tail(text)] = slices.DeleteFunc(v.byTail[tail(text)], isGone)
		}
	}
}

// completions gives the words that begin with typed.
func (v *vocabulary) completions(typed string) (found []string) {
	for _, s := range v.byHead[head(typed)] {
		if strings.HasPrefix(s.text, typed) {
			found = append(found, s.text)
		}
	}
	return found
}

// neighbours gives the words one edit from typed, some of them twice.
func (v *vocabulary) neighbours(typed string) (found []string) {
	if len(typed) < minTypoLength {
		return nil
	}
	letters := lettersOf(typed)
	for _, spellings := range [][]spelling{v.byHead[head(typed)], v.byTail[tail(typed)]} {
		for _, s := range spellings {
			if bits.OnesCount32(s.letters^letters) <= 2 && oneEditApart(typed, s.text) {
				found = append(found, s.text)
			}
		}
	}
	return found
}

// oneEditApart allows a letter added, lost or changed, or two swapped.
func oneEditApart(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) != len(b) {
		return a == b[1:]
	}
	return len(a) > 0 && (a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:])
}
