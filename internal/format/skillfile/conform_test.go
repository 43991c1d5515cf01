package skillfile_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"skillshub/internal/format/skillfile"
)

// conform checks the copy as a strict client would, and returns its SKILL.md.
func conform(t require.TestingT, s *skillfile.Skill) string {
	copied, err := s.Conform()
	require.NoError(t, err)
	text := string(copied.Bundle.File("SKILL.md").Data)
	parts := strings.SplitN(text, "---", 3) // as the reference validator cuts it
	require.Len(t, parts, 3)
	require.Empty(t, parts[0])

	var fields struct {
		Name          string            `json:"name"`
		Description   string            `json:"description"`
		License       string            `json:"license"`
		Compatibility string            `json:"compatibility"`
		AllowedTools  string            `json:"allowed-tools"`
		Metadata      map[string]string `json:"metadata"`
	}
	decoder := json.NewDecoder(strings.NewReader(string(copied.Frontmatter)))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&fields))
	require.Equal(t, skillfile.ExportName(s.ID.Name), fields.Name)
	require.Equal(t, fields.Name, copied.Bundle.Folder)
	require.NotEmpty(t, copied.Description)
	require.LessOrEqual(t, len(utf16.Encode([]rune(fields.Description))), 1024)
	require.LessOrEqual(t, len([]rune(fields.Compatibility)), 500)

	var parsed, stated map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(parts[1]), &parsed))
	require.NoError(t, json.Unmarshal(copied.Frontmatter, &stated))
	require.Equal(t, parsed, stated)
	return text
}

func TestAConformingFileIsKeptByteForByte(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"---\n" + minimal + "---",
		"---\r\nname: rate\r\ndescription: 'It''s a rate'\r\n---\r\nText\r\n",
		"---\n# a comment\nname: rate\ndescription: >-\n  Finds\n  rates.\n\nallowed-tools: Read, Bash(git:*)\nmetadata:\n    version: 1.2.3\n---\n---\n",
	} {
		s, _ := accept(t, files{"SKILL.md": text})
		assert.Equal(t, text, conform(t, s))
	}
}

func TestTheCopyKeepsEveryFieldAndFile(t *testing.T) {
	t.Parallel()
	upload := "\ufeff---\r\nname: Rate\r\ndescription: Use when: a --- b\r\nversion: 1.10\r\nauthor: top\r\nallowed-tools: [Read, Bash]\r\n" +
		"metadata: {author: below, on: 2026-01-02, other: {tags: [fx]}}\r\n---\r\nText\r\n"
	b := pack(t, "rate", files{"skill.md": upload, "notes.txt": "kept"})
	s, err := skillfile.Read(b, inMoney)
	require.NoError(t, err)
	assert.Equal(t, `---
name: rate
description: "Use when: a --\x2d b"
allowed-tools: "Read Bash"
metadata:
  author: "below"
  "on": "2026-01-02"
  other: "{\"tags\":[\"fx\"]}"
  version: "1.10"
  author_: "top"
---
Text
`, conform(t, s))

	copied, err := s.Conform()
	require.NoError(t, err)
	assert.Len(t, copied.Bundle.Files, 2)
	assert.Equal(t, "kept", string(copied.Bundle.File("notes.txt").Data))
	assert.Equal(t, upload, string(b.File("skill.md").Data), "the upload is untouched")
}

func TestWhatParsersReadDifferentlyIsRewritten(t *testing.T) {
	t.Parallel()
	for _, lines := range []string{
		"metadata: {a: b}", "metadata:", "metadata:\n  v: 1.10", "metadata:\n  day: 2026-01-02", "metadata:\n  n: 0o17",
		"license: &a MIT", "license: !!str MIT", "license: ! MIT", "license: a---b", "license: \"a\nb\"", "license: |+\n  MIT\n",
		"license:\tMIT", "license: 'MIT'#c", "? license\n: MIT", "compatibility: " + strings.Repeat("😀", 251),
	} {
		contents := page(minimal + lines + "\n")
		s, _ := accept(t, contents)
		assert.NotEqual(t, contents["SKILL.md"], conform(t, s))
	}
}

func TestAScriptGetsAPageFromItsUsage(t *testing.T) {
	t.Parallel()
	s, _ := accept(t, script(entry))
	assert.Equal(t, "---\nname: rate\ndescription: \""+about+"\"\n---\n\nAsk for one pair.\n", conform(t, s))
}

// checkAnyPage holds for all bytes: they are refused at a line, or their copy conforms.
func checkAnyPage(t require.TestingT, text string) (accepted bool) {
	s, err := skillfile.Read(pack(t, "rate", files{"SKILL.md": text}), inMoney)
	if err != nil {
		for _, fault := range faults(t, err) {
			require.Equal(t, "SKILL.md", fault.File)
			require.Positive(t, fault.Line)
		}
		return false
	}
	copied := conform(t, s)
	require.Equal(t, copied, conform(t, s), "the copy is deterministic")
	return true
}

func TestTheCopyOfAnyAcceptedFileConforms(t *testing.T) {
	t.Parallel()
	keys := rapid.SampledFrom([]string{"name", "description", "license", "compatibility", "allowed-tools", "metadata", "version", "tags", "intents", "x---y", "1"})
	values := rapid.OneOf(
		rapid.SampledFrom([]string{"", "rate", "1.10", "null", "a: b", "a --- b", "[a, 1]", "{a: {b: c}}", ">-\n  a\n  b", "|\n  a\n", "\n  k: v", strings.Repeat("😀", 513)}),
		rapid.Map(rapid.String(), func(text string) string { quoted, _ := json.Marshal(text); return string(quoted) }),
		rapid.StringMatching(`[a-c :#'"-]{1,8}`),
	)
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for _, key := range rapid.SliceOfDistinct(keys, rapid.ID).Draw(t, "keys") {
			text.WriteString(key + ": " + values.Draw(t, key) + "\n")
		}
		if checkAnyPage(t, page(text.String())["SKILL.md"]) {
			accepted++
		}
	})
	assert.Greater(t, accepted, 30, "the property must meet files that are accepted")
}

func FuzzFrontmatter(f *testing.F) {
	for _, lines := range []string{"", "license: a: b\n", "metadata:\n  a: 'b'\n  c: >-\n    d\n", "tags: &t [a, 1]\nmetadata: {keywords: *t}\nversion: 1.10\n"} {
		f.Add(page(minimal + lines)["SKILL.md"])
	}
	f.Add("\ufeff# Rates\r\n\r\nText")
	f.Fuzz(func(t *testing.T, text string) { checkAnyPage(t, text) })
}

func TestFieldsThatAgentsObeyStayInPlace(t *testing.T) {
	t.Parallel()
	for _, lines := range []string{
		"disable-model-invocation: true", "user-invocable: false", "context: fork\nagent: Explore\nmodel: 'no'", "argument-hint: [issue]",
		"hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{type: command, command: \"check --- \\\"$1\\\"\", timeout: 30}]",
		"paths: ['**/*.go']", "platforms: [macos]", "required_environment_variables:\n  - name: KEY\n    help:", "command-dispatch: tool",
		"metadata:\n  internal: true", "metadata:\n  hermes:\n    requires_tools: [terminal]", `metadata: {"openclaw": {"always": true}}`,
	} {
		var want, got map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(minimal+lines), &want))
		s, m := accept(t, page(minimal+lines+"\n"))
		assert.Empty(t, m.Warnings, lines)
		copied, err := s.Conform()
		require.NoError(t, err)
		require.NoError(t, yaml.Unmarshal([]byte(strings.Split(string(copied.Bundle.File("SKILL.md").Data), "---")[1]), &got))
		assert.Equal(t, want, got)
		stated, err := json.Marshal(want)
		require.NoError(t, err)
		assert.JSONEq(t, string(stated), string(copied.Frontmatter))
	}
}
