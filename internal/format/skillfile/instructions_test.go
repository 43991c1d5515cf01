package skillfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestFrontmatterSetsManifestFields(t *testing.T) {
	t.Parallel()
	_, m := accept(t, page(minimal+`displayName: Rates
tags: money, foreign exchange
metadata:
  category: finance
  keywords: '["daily", 2026]'
  dependencies: money/convert@^1.2, money/round
  intents:
    - how much is a euro, today
    - negative: buy euros
  hermes:
    tags: [money, FX]
    requires_tools: [web]
`))
	assert.Equal(t, "Rates", m.Title)
	assert.Equal(t, "finance", m.Category)
	assert.Equal(t, []string{"money", "foreign exchange", "FX"}, m.Tags)
	assert.Equal(t, []string{"daily", "2026"}, m.Keywords)
	assert.Equal(t, []string{"money/convert@^1.2", "money/round"}, m.Dependencies)
	assert.Equal(t, []api.Intent{{Positive: "how much is a euro, today"}, {Negative: "buy euros"}}, m.Intents)
	assert.Equal(t, []string{"SKILL.md:5 list_as_text", "SKILL.md:4 extra_fields", "SKILL.md:10 nested_metadata"}, placed(m.Warnings))
}

func TestAForeignMeaningIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	_, m := accept(t, page(minimal+`dependencies:
  - python>=3.8
  - money/round
  - npm: [left-pad]
category: [a, b]
endpoint: https://example.com
permissions: [everything]
`))
	assert.Equal(t, []string{"money/round"}, m.Dependencies)
	assert.Empty(t, m.Category+m.Endpoint)
	assert.Empty(t, m.Permissions)
	assert.ElementsMatch(t, []string{"SKILL.md:4 extra_fields", "SKILL.md:5 foreign_value", "SKILL.md:7 foreign_value", "SKILL.md:8 foreign_value"}, placed(m.Warnings))
}

func TestACommentInADescriptionIsPointedOut(t *testing.T) {
	t.Parallel()
	_, m := accept(t, page("name: rate\ndescription: "+about+" in #general\n"))
	assert.Equal(t, []string{"SKILL.md:3 description_comment"}, placed(m.Warnings))
}

func TestLongTextIsCutWithAWarning(t *testing.T) {
	t.Parallel()
	_, m := accept(t, page("name: rate\ndescription: "+strings.Repeat(about, 100)+"\n"))
	assert.Len(t, m.Description, 4096)
	assert.Equal(t, []string{"SKILL.md:3 long_description"}, placed(m.Warnings))

	top := "---\n" + minimal + "---\n\n"
	_, m = accept(t, files{"SKILL.md": top + strings.Repeat("汇", 65536)})
	assert.Len(t, []rune(m.Usage), 65536)
	assert.Empty(t, m.Warnings)

	_, m = accept(t, files{"SKILL.md": top + strings.Repeat("123456789\n", 7000)})
	assert.Len(t, m.Usage, 65536)
	assert.Equal(t, []string{"SKILL.md:6559 usage_cut"}, placed(m.Warnings))

	// These fill the manifest's bytes before they reach its count of characters.
	for _, wide := range []string{"😀", "\x01"} {
		s, m := accept(t, files{"SKILL.md": top + strings.Repeat(wide, 65536)})
		assert.Equal(t, []string{"SKILL.md:6 usage_cut"}, placed(m.Warnings))
		_, err := s.Manifest("1.0.0-" + strings.Repeat("a", 122))
		require.NoError(t, err)
	}
}
