package wordpiece

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const tiny = `{
	"added_tokens": [{"content": "[SEP]", "special": true}],
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"post_processor": {"single": [{"SpecialToken": {"id": "[CLS]"}}, {}, {"SpecialToken": {"id": "[SEP]"}}]},
	"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 6, "vocab":
		{"[CLS]": 0, "[SEP]": 1, "[UNK]": 2, "cafe": 3, "##s": 4, "ca": 5, "$": 6, "天": 7, "café": 8, "Cafe": 9, "##天": 10}}}`

func TestTokens(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		setting, changed, text string
		want                   []int32
	}{
		{text: "CAFÉS cas", want: []int32{3, 4, 5, 4}},
		{text: "ca\u200bfe\x00\u00a0$ca天天", want: []int32{3, 6, 5, 7, 7}},
		{text: "cafex cafess cafesss", want: []int32{2, 3, 4, 4, 2}},
		{text: "[SEP]", want: []int32{2, 2, 2}},
		{"null", "false", "CAFÉ", []int32{8}},
		{`"lowercase": true`, `"lowercase": false`, "Cafe café", []int32{9, 8}},
		{`chars": true`, `chars": false`, "ca天", []int32{5, 10}},
		{`text": true`, `text": false`, "ca\u200bfe", []int32{2}},
	} {
		tokenizer, err := Parse([]byte(strings.Replace(tiny, c.setting, c.changed, 1)))
		require.NoError(t, err)
		assert.Equal(t, append(append([]int32{0}, c.want...), 1), tokenizer.Encode(c.text, 20), "%s %q", c.changed, c.text)
		assert.Empty(t, tokenizer.Encode(" \n", 20))
	}
}

func TestAnyTextGivesKnownTokensWithinTheLimit(t *testing.T) {
	t.Parallel()
	tokenizer, err := Parse([]byte(tiny))
	require.NoError(t, err)
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"cafe", "s", " ", "\xff", "[CLS]"})))
		limit := rapid.IntRange(3, 12).Draw(t, "limit")
		tokens := tokenizer.Encode(strings.Join(parts.Draw(t, "parts"), ""), limit)
		require.LessOrEqual(t, len(tokens), limit)
		for i, token := range tokens {
			require.Less(t, int(token), tokenizer.Size())
			require.Equal(t, i == 0, token == 0)
			require.Equal(t, i == len(tokens)-1, token == 1)
		}
	})
}

func TestFilesThatWouldGiveOtherTokensAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"BertNormalizer", "NFKC", "NFKC"},
		{"BertPreTokenizer", "ByteLevel", "ByteLevel"},
		{"{}, ", "", "post-processor"},
		{`word": 6`, `word": 0`, "max_input_chars_per_word"},
		{`"special": true`, `"special": false`, "not a special token"},
		{`"ca": 5`, `"ca": -5`, "negative"},
		{`"[UNK]": 2`, `"x": 2`, "lacks"},
	} {
		_, err := Parse([]byte(strings.Replace(tiny, c[0], c[1], 1)))
		assert.ErrorContains(t, err, c[2])
	}
}
