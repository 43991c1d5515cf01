package unigram

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// charmap is SentencePiece's compiled normalization table: a double-array trie whose leaves
// are offsets of NUL-terminated replacements.
type charmap struct {
	trie, replacements []byte
}

func parseCharmap(blob []byte) (charmap, error) {
	if len(blob) < 4 || int64(binary.LittleEndian.Uint32(blob)) > int64(len(blob)-4) {
		return charmap{}, errors.New("precompiled_charsmap is cut short")
	}
	end := 4 + binary.LittleEndian.Uint32(blob)
	return charmap{trie: blob[4:end], replacements: blob[end:]}, nil
}

// normalize follows Hugging Face's tokenizers, which tries a grapheme whole only if it has
// fewer than six bytes, and otherwise maps its runes one by one.
func (c charmap) normalize(text string) string {
	var out strings.Builder
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if replacement, found := c.lookup(grapheme); found && len(grapheme) < 6 {
			out.Write(replacement)
			continue
		}
		for _, r := range grapheme {
			if replacement, found := c.lookup(string(r)); found {
				out.Write(replacement)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

// The fields of a trie unit, as Darts-clone packs them.
const (
	valueFlag  = 1 << 31
	labelMask  = valueFlag | 0xFF
	leafFlag   = 1 << 8
	extendFlag = 1 << 9
)

func children(unit uint32) uint32 { return unit >> 10 << (unit & extendFlag >> 6) }

// lookup finds the replacement for the shortest prefix of key that has one.
func (c charmap) lookup(key string) ([]byte, bool) {
	node := children(c.unit(0))
	for i := 0; i < len(key) && key[i] != 0; i++ {
		node ^= uint32(key[i])
		unit := c.unit(node)
		if unit&labelMask != uint32(key[i]) {
			break
		}
		node ^= children(unit)
		if unit&leafFlag != 0 {
			start := min(int(c.unit(node)&^valueFlag), len(c.replacements))
			replacement, _, found := bytes.Cut(c.replacements[start:], []byte{0})
			return replacement, found
		}
	}
	return nil, false
}

// unit reads zero, which matches no byte, outside the trie.
func (c charmap) unit(node uint32) uint32 {
	if node >= uint32(len(c.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.trie[4*node:])
}
