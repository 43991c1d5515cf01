package wordpiece

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// normalizer holds the settings of a BertNormalizer.
type normalizer struct {
	Type         string
	Clean        bool  `json:"clean_text"`
	SplitChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // follows Lowercase if unset
	Lowercase    bool
}

// ideographs are what BERT calls Chinese. Its library starts extension E at 0x2B920, not at Unicode's 0x2B820.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

// apply also does the pre-tokenizer's work: it puts spaces around whatever is a word by itself.
func (n normalizer) apply(text string) string {
	if n.Clean {
		text = strings.Map(withoutControls, text)
	}
	stripAccents := n.Lowercase
	if n.StripAccents != nil {
		stripAccents = *n.StripAccents
	}
	if stripAccents {
		text = norm.NFD.String(text)
	}
	if n.Lowercase {
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) // the one letter whose lower case is two runes
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case stripAccents && unicode.Is(unicode.Mn, r):
		case isPunctuation(r) || n.SplitChinese && unicode.Is(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func withoutControls(r rune) rune {
	if r == unicode.ReplacementChar || r != '\t' && r != '\n' && r != '\r' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) {
		return -1
	}
	return r
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r)
}
