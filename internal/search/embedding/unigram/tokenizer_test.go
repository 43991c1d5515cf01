package unigram

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// compileRule builds a charmap with one rule, giving each trie node a block of 256 units.
func compileRule(from, to string) []byte {
	units := make([]uint32, 256*(len(from)+2))
	node := 0
	for i := range len(from) {
		block := 256 * (i + 1)
		units[node] |= uint32(node^block) << 10
		node = block ^ int(from[i])
		units[node] = uint32(from[i])
	}
	leaf := 256 * (len(from) + 1)
	units[node] |= uint32(node^leaf)<<10 | leafFlag
	units[leaf] = valueFlag
	blob := binary.LittleEndian.AppendUint32(nil, uint32(4*len(units)))
	for _, unit := range units {
		blob = binary.LittleEndian.AppendUint32(blob, unit)
	}
	return append(blob, to+"\x00"...)
}

func tokenizerJSON(charmap []byte) string {
	return fmt.Sprintf(`{
		"added_tokens": [{"content": "<s>", "special": true}, {"content": "</s>", "special": true}],
		"normalizer": {"type": "Precompiled", "precompiled_charsmap": %q},
		"pre_tokenizer": {"pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
		"post_processor": {"single": [{"SpecialToken": {"id": "<s>"}}, {}, {"SpecialToken": {"id": "</s>"}}]},
		"model": {"type": "Unigram", "unk_id": 2, "vocab": [
			["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["▁a", -1], ["▁ab", -5], ["bc", -1], ["c", -1], ["天气", -1]
		]}
	}`, base64.StdEncoding.EncodeToString(charmap))
}

func TestEncode(t *testing.T) {
	t.Parallel()
	tokenizer, err := Parse([]byte(tokenizerJSON(compileRule("ａ", "a"))))
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text string
		want []int32
	}{
		"the likeliest split, not the greedy one": {"abc", []int32{0, 4, 6, 1}},
		"normalized first":                        {"ａbc", []int32{0, 4, 6, 1}},
		"any space separates":                     {"\ta\u3000\u00a0a\r\n", []int32{0, 4, 4, 1}},
		"unknown runes fuse":                      {"🚀🎉天气", []int32{0, 3, 2, 8, 1}},
		"a special token stays text":              {"</s>", []int32{0, 3, 2, 1}},
		"invalid UTF-8 is dropped":                {"a\xff", []int32{0, 4, 1}},
		"cut to the limit":                        {strings.Repeat("天气", 1e5), []int32{0, 3, 8, 8, 8, 1}},
		"blank":                                   {" \n", nil},
	} {
		assert.Equal(t, c.want, tokenizer.Encode(c.text, 6), name)
	}
}

func TestParseRefusesWhatItWouldGetWrong(t *testing.T) {
	t.Parallel()
	good := tokenizerJSON(compileRule("ａ", "a"))
	for _, c := range [][3]string{
		{"Unigram", "WordPiece", `"WordPiece"`},
		{"Precompiled", "NFKC", `"NFKC"`},
		{"Metaspace", "ByteLevel", "pre-tokenizer"},
		{", {}, ", ", ", "post-processor"},
		{"true", "false", "not a special token"},
		{`"unk_id": 2`, `"unk_id": 99`, "unknown token"},
		{`["c", -1]`, `["c"]`, "entry 7"},
		{`charsmap": "`, `charsmap": "////////`, "cut short"},
	} {
		_, err := Parse([]byte(strings.Replace(good, c[0], c[1], 1)))
		assert.ErrorContains(t, err, c[2])
	}
}

func TestTokensStayInRangeWhateverTheTextAndCharmap(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		charmap := compileRule("a", "bc")
		for range 4 {
			unit := rapid.SampledFrom([]int{0, 256 ^ 'a', 512}).Draw(t, "unit")
			charmap[4+4*unit+rapid.IntRange(0, 3).Draw(t, "byte")] = rapid.Byte().Draw(t, "damage")
		}
		tokenizer, err := Parse([]byte(tokenizerJSON(charmap)))
		require.NoError(t, err)
		limit := rapid.IntRange(3, 20).Draw(t, "limit")
		tokens := tokenizer.Encode("a"+rapid.String().Draw(t, "text"), limit)
		require.LessOrEqual(t, len(tokens), limit)
		for _, token := range tokens {
			require.Less(t, int(token), tokenizer.Size())
		}
	})
}
