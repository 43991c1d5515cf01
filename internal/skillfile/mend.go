package skillfile

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	keyLine = regexp.MustCompile(`^( *(?:- +)?)([A-Za-z_][\w.-]*):(?:[ \t]+(.*))?$`)
	// strayKey is a line that may be a field with the wrong indentation, and not prose.
	strayKey = regexp.MustCompile(`^\s*(- +)?[a-z_][a-z0-9_-]*:(\s|$)`)
	// notProse starts a value that was meant as YAML: a block, an anchor, an alias or a comment.
	notProse = regexp.MustCompile(`^([|>][-+\d]*(\s+#.*)?$|&\w|\*[\w-]+$|#)`)
)

// quoteProse puts quotes round each value that was typed as prose and is not
// YAML, as in "description: Use when: ...". Every line keeps its number.
func quoteProse(file, text string, n *notes) string {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		match := keyLine.FindStringSubmatch(lines[i])
		if match == nil || strings.TrimSpace(match[3]) == "" {
			continue
		}
		indent, key, value := match[1], match[2], strings.TrimSpace(match[3])
		first := i
		for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || indentOf(lines[i+1]) > len(indent)) {
			i++
		}
		rest := lines[first+1 : i+1]
		prose, ok := asProse(key, value, rest)
		if !ok || yaml.Unmarshal([]byte(strings.Join(lines[first:i+1], "\n")), new(yaml.Node)) == nil {
			continue
		}
		lines[first] = indent + key + ": " + strconv.Quote(prose)
		clear(rest)
		n.warn(place{file, first + 1}, "unquoted_text",
			`the value of %.70s is not YAML, and was read as plain text: quote text that holds ": " or starts with a symbol`, key)
	}
	return strings.Join(lines, "\n")
}

// asProse joins the lines of a value, unless they may have been meant as something else.
func asProse(key, value string, rest []string) (prose string, ok bool) {
	words := []string{value}
	for _, line := range rest {
		if strayKey.MatchString(line) {
			return "", false
		}
		if line = strings.TrimSpace(line); line != "" {
			words = append(words, line)
		}
	}
	prose = strings.Join(words, " ")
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

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
