package skillfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"skillshub/internal/format/skillfile"
)

func TestHoweverAFileIsSavedItReadsTheSame(t *testing.T) {
	t.Parallel()
	clean := page(minimal)["SKILL.md"]
	_, want := accept(t, files{"SKILL.md": clean})
	require.Empty(t, want.Warnings)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	folded := strings.Replace(about, " between", "\n  between", 1)

	for name, c := range map[string]struct {
		contents files
		warnings []string
	}{
		"CRLF":         {files{"SKILL.md": strings.ReplaceAll(clean, "\n", "\r\n")}, nil},
		"CR":           {files{"SKILL.md": strings.ReplaceAll(clean, "\n", "\r")}, nil},
		"spaces":       {files{"SKILL.md": strings.ReplaceAll(clean, "\n", " \n")}, nil},
		"folded":       {page("name: rate\ndescription: >-\n  " + folded + "\n"), nil},
		"literal":      {page("name: rate\ndescription: |\n  " + about + "\n"), nil},
		"JSON":         {page(`{"name": "rate", "description": "` + about + "\"}\n"), nil},
		"mark":         {files{"SKILL.md": "\ufeff" + clean}, []string{"SKILL.md:1 byte_order_mark"}},
		"UTF-16":       {files{"SKILL.md": utf16}, []string{"SKILL.md:1 byte_order_mark"}},
		"lower case":   {files{"skill.md": clean}, []string{"skill.md:1 file_name"}},
		"late":         {files{"SKILL.md": "<!-- MIT -->\n\n" + clean}, []string{"SKILL.md:3 late_frontmatter"}},
		"nested":       {page(minimal + "metadata:\n  a:\n    b: 1\n"), []string{"SKILL.md:5 nested_metadata"}},
		"inline JSON":  {page(minimal + `metadata: {"bot": {"bins": ["jq"]}}` + "\n"), []string{"SKILL.md:4 nested_metadata"}},
		"nested colon": {page(minimal + "metadata:\n  note: see: this\n"), []string{"SKILL.md:5 unquoted_text"}},
	} {
		_, m := accept(t, c.contents)
		assert.Equal(t, string(want.JSON), string(m.JSON), name)
		assert.Equal(t, c.warnings, placed(m.Warnings), name)
	}
}

func TestProseThatIsNotYAMLIsReadAsTyped(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		`Use when: a "rate" is C:\new`:                    `Use when: a "rate" is C:\new`,
		"Rates.\n  Use when: asked":                       "Rates. Use when: asked",
		"\n  Finds rates.\n  Use when: asked":             "Finds rates. Use when: asked",
		"\n  Use when: a rate is\n  asked for.":           "Use when: a rate is asked for.",
		"\n  Finds rates. Use when: asked,\n    or told.": "Finds rates. Use when: asked, or told.",
		"\n  Use when: asked.\n  Not for: stocks.":        "Use when: asked. Not for: stocks.",
		"\n  Finds rates for these\n  pairs: any":         "Finds rates for these pairs: any",
		"Use for these:":                                  "Use for these:",
		"`rate` finds rates":                              "`rate` finds rates",
		"**Rates** for all":                               "**Rates** for all",
		"[Beta] Finds rates":                              "[Beta] Finds rates",
		`"Rate" or "price"`:                               `"Rate" or "price"`,
		`"Use for "rate" and the like."`:                  `Use for "rate" and the like.`,
		`'Finds today's rate'`:                            `Finds today's rate`,
	} {
		_, m := accept(t, page("description: "+typed+"\nname: rate\n"))
		assert.Equal(t, want, m.Description)
		assert.Contains(t, placed(m.Warnings), "SKILL.md:2 unquoted_text", typed)
	}
}

func TestWithNoFrontmatterTheFolderAndTheTextSpeak(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"# Rates\n\n[![ci](a)](b)\n\nFinds a rate\nfor a pair.\n\nMore.": "Finds a rate for a pair.",
		"Rates\n=====\n\n```\ncode\n```\n> Finds a rate.\n\n---\nMore.":  "Finds a rate.",
		"<!--\nMIT\n-->\n# Rates\n":                                      "Rates",
	} {
		_, m := accept(t, files{"SKILL.md": text})
		assert.Equal(t, "rate", m.Name)
		assert.Equal(t, want, m.Description)
		assert.Subset(t, placed(m.Warnings), []string{"SKILL.md:1 no_frontmatter", "SKILL.md:1 missing_name", "SKILL.md:1 missing_description"})
	}
}

func TestAnUnclearFileIsRefusedAtItsLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		contents files
		want     string
	}{
		{files{"SKILL.md": ""}, "SKILL.md:1 missing_description"},
		{files{"SKILL.md": "---\n" + minimal + "# Rates\n"}, "SKILL.md:1 unclosed_frontmatter"},
		{files{"SKILL.md": minimal + "---\n"}, "SKILL.md:1 unfenced_frontmatter"},
		{files{"SKILL.md": "```md\n---\n" + minimal + "---\n```"}, "SKILL.md:3 unfenced_frontmatter"},
		{page(minimal + "license: caf\xe9\n"), "SKILL.md:4 not_utf8"},
		{page(minimal + "license: \x00\n"), "SKILL.md:4 nul_character"},
		{page(minimal + "license: \x1b[0m\n"), "SKILL.md:4 control_character"},
		{page(minimal + "metadata:\n\ta: b\n"), "SKILL.md:5 tab_indent"},
		{page(minimal + "name: other\n"), "SKILL.md:4 duplicate_key"},
		{page(minimal + "  version: 1.0.0\n"), "SKILL.md:4 syntax"},
		{page(minimal + "license: \"MIT\n"), "SKILL.md:4 syntax"},
		{page(minimal + "tags: [a, b\n"), "SKILL.md:4 syntax"},
		{page(minimal + "tags: [a, b\nlicense: MIT\nauthor: me\n"), "SKILL.md:4 syntax"},
		{page(minimal + "metadata:\n    a: b\n  c: d\n"), "SKILL.md:6 syntax"},
		{page(minimal + "stray words\nlicense: MIT\n"), "SKILL.md:4 syntax"},
		{page("name: rate\ndescription: [TODO]\n"), "SKILL.md:3 wrong_type"},
		{page("name:rate\n"), "SKILL.md:2 not_a_mapping"},
		{page(minimal + "license: " + strings.Repeat("x", 129<<10) + "\n"), "SKILL.md:1 too_large"},
	} {
		_, err := skillfile.Read(pack(t, "rate", c.contents), inMoney)
		require.Error(t, err, "%.200q", c.contents)
		assert.Equal(t, []string{c.want}, placed(faults(t, err)), "%.200q", c.contents)
	}
}

func TestAnEmptyBodyGetsAWarning(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"", "\n", "\r\n \r\n"} {
		_, m := accept(t, files{"SKILL.md": "---\n" + minimal + "---" + end})
		require.Len(t, m.Warnings, 1)
		assert.Equal(t, "empty_body", m.Warnings[0].Code)
	}
}
