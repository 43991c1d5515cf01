package skillfile

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	keyLine = regexp.MustCompile(`^( *(?:- +)?)([A-Za-z_][\w.-]*):(?:[ \t]+(.*))?$`)
	// misindentedKey is a line that may be a field with the wrong indentation, and not prose.
	misindentedKey = regexp.MustCompile(`^\s*(- +)?[a-z_][a-z0-9_-]*:(\s|$)`)
	// notProse starts a value that was meant as YAML: a block, an anchor, an alias or a comment.
	notProse = regexp.MustCompile(`^([|>][-+\d]*(\s+#.*)?$|&\w|\*[\w-]+$|#)`)
	// textKeys hold prose. Below any other key, indented lines are a mapping or a list.
	textKeys = []string{"description", "when_to_use", "compatibility", "usage"}

	controlCharacter = regexp.MustCompile(`[^\P{Cc}\t\n\x{85}]`)
	tabIndent        = regexp.MustCompile(`^ *\t`)
)

// quoteProse quotes each value that was typed as prose and is not valid
// YAML, as in "description: Use when: ...". Every line keeps its number.
func quoteProse(file, text string, n *notes) string {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		match := keyLine.FindStringSubmatch(lines[i])
		if match == nil || strings.TrimSpace(match[3]) == "" && !startsProse(match[2], lines[i+1:]) {
			continue
		}
		indent, key, value := match[1], match[2], strings.TrimSpace(match[3])
		first := i
		for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || indentOf(lines[i+1]) > len(indent)) {
			i++
		}
		rest := lines[first+1 : i+1]
		prose, ok := asProse(key, value, rest)
		if !ok || controlCharacter.MatchString(prose) || readsAsMeant(value, strings.Join(lines[first:i+1], "\n")) {
			continue
		}
		lines[first] = indent + key + ": " + strconv.Quote(prose)
		clear(rest)
		n.warn(place{file, first + 1}, "unquoted_text",
			`the value of %.70s is not YAML, and was read as plain text: quote text that holds ": " or starts with a symbol`, key)
	}
	return strings.Join(lines, "\n")
}

// startsProse reports whether the lines below a key with no value begin with prose.
func startsProse(key string, below []string) bool {
	if !slices.Contains(textKeys, key) || len(below) == 0 {
		return false
	}
	line := strings.TrimSpace(below[0])
	return line != "" && !misindentedKey.MatchString(line) && !notProse.MatchString(line) && !strings.ContainsAny(line[:1], "-$")
}

// readsAsMeant reports whether a field is valid YAML and, if nothing follows its key on the same line, is not a mapping.
func readsAsMeant(value, field string) bool {
	if value != "" {
		return yamlError(field) == nil
	}
	var texts map[string]string
	_, below, _ := strings.Cut(field, "\n")
	return yaml.Unmarshal([]byte("text:\n"+below), &texts) == nil
}

// asProse joins the lines of a value, unless they may have been meant as something else.
func asProse(key, value string, rest []string) (prose string, ok bool) {
	words := []string{value}
	for _, line := range rest {
		line = strings.TrimSpace(line)
		// In prose that starts below its key, wrapping may bring any word with a colon to the start of a line.
		if word, _, _ := strings.Cut(line, ":"); misindentedKey.MatchString(line) && (value != "" || staysAtTop(word)) {
			return "", false
		}
		if line != "" {
			words = append(words, line)
		}
	}
	if prose = strings.TrimSpace(strings.Join(words, " ")); prose == "" {
		return "", false
	}
	switch opening := prose[:1]; opening {
	case "[", "{":
		return prose, key == "description" || key == "argument-hint"
	case `"`, "'":
		quotes := strings.Count(prose, opening)
		if quotes > 1 && strings.HasSuffix(prose, opening) && (opening == "'" || quotes == 2 || prose[len(prose)-2] == '.') {
			// The outer quotes are YAML's, and what they hold was not escaped.
			return prose[1 : len(prose)-1], true
		}
		return prose, quotes%2 == 0
	}
	return prose, !notProse.MatchString(value)
}

// refuseSyntax records the line with the YAML syntax error, and reports whether it found one.
// The parser names only the start of the enclosing block, so this searches for the
// shortest prefix that fails with the same error.
func refuseSyntax(file, text string, n *notes) bool {
	if at := controlCharacter.FindStringIndex(text); at != nil {
		n.refuse(place{file, lineAfter(text[:at[0]])}, "control_character",
			"YAML allows no control character such as %q: remove it", text[at[0]:at[1]])
		return true
	}
	whole := yamlError(text)
	if whole == nil {
		return false
	}
	lines := strings.SplitAfter(text, "\n")
	i := sort.Search(len(lines)-1, func(i int) bool {
		err := yamlError(strings.Join(lines[:i+1], ""))
		return err != nil && err.Error() == whole.Error()
	})
	if tabIndent.MatchString(lines[i]) {
		n.refuse(place{file, i + 1}, "tab_indent", "this line is indented with a tab, which YAML does not allow: use spaces")
		return true
	}
	n.refuse(place{file, i + 1}, "syntax",
		`the YAML breaks here (%.200s): write "key: value", line it up with its siblings, and close each quote and bracket`,
		linePrefix.ReplaceAllString(strings.TrimPrefix(whole.Error(), "yaml: "), ""))
	return true
}

func yamlError(text string) error { return yaml.Unmarshal([]byte(text), new(yaml.Node)) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
