package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
)

func TestTablesAlignChineseAndDropControls(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	(&Output{Stdout: &text}).table([][]string{{"汇率表", "a"}, {"\x1b[31mred\x1b]0;title\a", "b\nc\u202e\u009b"}})
	assert.Equal(t, "汇率表  a\nred     b c\n", text.String())
	assert.Equal(t, "今天…", shorten("今天的汇率", 6))
}

func TestAnyTextIsSafeToPrint(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		assert.NotRegexp(t, `\p{Cc}`, sanitize(text))
		assert.LessOrEqual(t, uniseg.StringWidth(shorten(text, 10)), 10)

		var document strings.Builder
		(&Output{Stdout: &document, json: true}).result(text, nil)
		assert.NotRegexp(t, `\p{Cc}`, strings.TrimSuffix(document.String(), "\n"))
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(document.String()), &decoded))
		assert.Equal(t, text, decoded)
	})
}

func TestASkillIsShownWithItsParameters(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	(&Output{Stdout: &text}).skill(&api.Skill{
		Namespace: "a", Name: "get_b", Version: "1.0.0", State: api.StateActive,
		Health: api.Health{Calls: 8, SuccessRate: new(0.875)},
		Manifest: json.RawMessage(`{"skill": {"input_schema": {"required": ["to"],
			"properties": {"to": {"type": "string", "description": "货币"}, "any": true}}}}`),
	})
	assert.Equal(t, `Skill    a/get_b
Version  1.0.0
State    active
Health   calls in 30 days: 8, success 87.5%

PARAMETER  TYPE    REQUIRED  DESCRIPTION
any        -       no
to         string  yes       货币
`, text.String())
}
