// Package unigram is the SentencePiece tokenizer of the XLM-R family, read from tokenizer.json.
//
// It gives the tokens that Hugging Face's tokenizers library gives, with two exceptions. Text
// that spells a special token, such as "</s>", stays text. And it reads at most 64 bytes for
// each token allowed, so that a huge text costs no more than a long one.
package unigram

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	wordStart     = "▁"
	bytesPerToken = 64
	// unknownPenalty is how far SentencePiece scores an unknown rune below the rarest piece.
	unknownPenalty = 10
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	charmap     charmap
	pieces      map[string]piece
	unknown     piece
	first, last int32
	size        int
	longest     int // in bytes
}

type piece struct {
	id    int32
	score float64 // log probability
}

// Size returns the size of the vocabulary. Every token is below it.
func (t *Tokenizer) Size() int { return t.size }

// Encode returns at most limit tokens, counting the markers at both ends, or none for a blank
// text. The limit is at least 3.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	text = strings.TrimSpace(text)
	text = strings.ToValidUTF8(text[:min(len(text), limit*bytesPerToken)], "")
	tokens := []int32{t.first}
	for word := range strings.FieldsSeq(t.charmap.normalize(text)) {
		if len(tokens) >= limit {
			break
		}
		tokens = append(tokens, t.segment(wordStart+word)...)
	}
	if len(tokens) == 1 {
		return nil
	}
	return append(tokens[:min(len(tokens), limit-1)], t.last)
}

// segment finds the likeliest pieces of a word, by the Viterbi algorithm.
func (t *Tokenizer) segment(word string) []int32 {
	// best[end] is the last step of the best way to spell word[:end].
	type step struct {
		reached bool
		id      int32
		start   int
		total   float64
	}
	best := make([]step, len(word)+1)
	for start := range word {
		for end := start; end < len(word) && end-start < t.longest; {
			_, width := utf8.DecodeRuneInString(word[end:])
			end += width
			p, known := t.pieces[word[start:end]]
			if !known {
				if end-start > width {
					continue
				}
				p = t.unknown
			}
			if total := best[start].total + p.score; !best[end].reached || total > best[end].total {
				best[end] = step{true, p.id, start, total}
			}
		}
	}
	var tokens []int32
	for end := len(word); end > 0; end = best[end].start {
		// A run of unknown runes is one token.
		if id := best[end].id; id != t.unknown.id || len(tokens) == 0 || tokens[len(tokens)-1] != id {
			tokens = append(tokens, id)
		}
	}
	slices.Reverse(tokens)
	return tokens
}
