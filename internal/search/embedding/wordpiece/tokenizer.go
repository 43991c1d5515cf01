// Package wordpiece is BERT's tokenizer, read from tokenizer.json.
//
// It gives the tokens that Hugging Face's tokenizers library gives, with three exceptions. Text that spells
// a special token, such as "[SEP]", stays text. It reads at most 64 bytes for each token allowed, so that
// a huge text costs no more than a long one. And it knows the marks and punctuation of a later Unicode.
package wordpiece

import (
	"strings"
	"unicode/utf8"
)

const bytesPerToken = 64

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	normalizer           normalizer
	starts, continuing   map[string]int32 // the pieces that begin a word, and those that follow, without their prefix
	first, last, unknown int32
	size                 int
	longestWord          int // in runes
	longestPiece         int // in bytes
}

// Size returns the size of the vocabulary. Every token is below it.
func (t *Tokenizer) Size() int { return t.size }

// Encode returns at most limit tokens, counting the markers at both ends, or none for a blank
// text. The limit is at least 3.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	text = strings.TrimSpace(text)
	text = strings.ToValidUTF8(text[:min(len(text), limit*bytesPerToken)], "")
	tokens := []int32{t.first}
	for word := range strings.FieldsSeq(t.normalizer.apply(text)) {
		if tokens = t.appendWord(tokens, word); len(tokens) >= limit {
			break
		}
	}
	if len(tokens) == 1 {
		return nil
	}
	return append(tokens[:min(len(tokens), limit-1)], t.last)
}

// appendWord takes the longest piece at each step. A word that can't be spelled to its end is one unknown token.
func (t *Tokenizer) appendWord(tokens []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > t.longestWord {
		return append(tokens, t.unknown)
	}
	before := len(tokens)
	for pieces := t.starts; word != ""; pieces = t.continuing {
		id, length := longestPrefix(pieces, word[:min(len(word), t.longestPiece)])
		if length == 0 {
			return append(tokens[:before], t.unknown)
		}
		tokens, word = append(tokens, id), word[length:]
	}
	return tokens
}

func longestPrefix(pieces map[string]int32, text string) (id int32, length int) {
	for length = len(text); length > 0; length-- {
		if id, known := pieces[text[:length]]; known {
			return id, length
		}
	}
	return 0, 0
}
