package skillfile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"skillshub/internal/format/jsonyaml"
)

var (
	strictFences = regexp.MustCompile(`\A---\r?\n((?s:.*?)\n)---(?:\r?\n|\z)`)
	// mayNotBeText matches the unquoted scalars that a parser of YAML 1.1 or 1.2
	// reads as a null, a boolean, a number or a date.
	mayNotBeText = regexp.MustCompile(`(?i)^(|~|=|<<|null|true|false|yes|no|on|off|y|n|[-+]?\.(inf|nan)` +
		`|[-+]?(0[xob][0-9a-f_]+|\.?\d[\d_:]*(\.[\d_]*)?(e[-+]?\d+)?)|\d{4}-\d\d?-\d\d?([t ]+\d\d?:.*)?)$`)
	// ambiguousSyntax matches what YAML parsers read differently: a block scalar with "+" or an indent number,
	// a comment with no space after a quote or a block indicator, and an escape that not all of them know.
	ambiguousSyntax = regexp.MustCompile(`(?m)(: |^) *[|>](-?[+\d]|-?#)|["']#|\\'|\\\r?$`)
)

// conforming returns the frontmatter as JSON if the file can go to strict clients
// as it is, and otherwise nil. When in doubt it returns nil: a rewrite only loses the formatting.
func (p *page) conforming(name string) json.RawMessage {
	match := strictFences.FindSubmatch(p.data[:min(len(p.data), 2*maxYAML)])
	if match == nil {
		return nil
	}
	text := strings.ReplaceAll(string(match[1]), "\r\n", "\n")
	if len(text) > maxYAML || strings.Contains(text, "---") || closing.MatchString(text) ||
		strings.ContainsFunc(text, ambiguousCharacter) || ambiguousSyntax.MatchString(text) {
		return nil
	}
	var tree yaml.Node
	front, err := jsonyaml.JSONOrYAML([]byte(text))
	if err != nil || yaml.Unmarshal([]byte(text), &tree) != nil {
		return nil
	}
	lines := strings.Split(text, "\n")
	if root := tree.Content[0]; root.Column != 1 || !plainMapping(root, lines, len(lines)) || !withinSpec(jsonyaml.ValueOf(front), name) {
		return nil
	}
	return front
}

func ambiguousCharacter(r rune) bool {
	return r != '\n' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff'
}

func withinSpec(front jsonyaml.Value, name string) bool {
	for key, value := range front.Members() {
		if !slices.Contains(specKeys, key) || value.IsObject() != (key == "metadata") {
			return false
		}
	}
	description := front.Get("description").Str()
	return front.Get("name").Str() == name && !blank(description) && utf16Length(description) <= maxDescription &&
		utf16Length(front.Get("compatibility").Str()) <= maxCompatibility
}

// plainMapping reports whether a mapping, which ends at the given line, is in block
// style and holds only text. At the top level it may hold more such mappings.
func plainMapping(mapping *yaml.Node, lines []string, last int) bool {
	if mapping.Kind != yaml.MappingNode || mapping.Style != 0 || mapping.Anchor != "" {
		return false
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value, end := mapping.Content[i], mapping.Content[i+1], last
		if i+2 < len(mapping.Content) {
			end = mapping.Content[i+2].Line - 1
		}
		if !plainText(key, lines) || indentOf(lines[key.Line-1]) != key.Column-1 || end < key.Line {
			return false
		}
		// Go's parser lets a quoted value go on without indentation, and JavaScript's does not.
		for _, line := range lines[key.Line:end] {
			rest := strings.TrimLeft(line, " ")
			comment := strings.HasPrefix(rest, "#") && !strings.Contains(value.Value, "#")
			if rest != "" && !comment && indentOf(line) < key.Column {
				return false
			}
		}
		if !plainText(value, lines) && (key.Column > 1 || !plainMapping(value, lines, end)) {
			return false
		}
	}
	return true
}

func plainText(node *yaml.Node, lines []string) bool {
	if node.Kind != yaml.ScalarNode || node.Style&yaml.TaggedStyle != 0 || node.Anchor != "" {
		return false
	}
	if node.Style == 0 && mayNotBeText.MatchString(node.Value) {
		return false
	}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && blank(node.Value) {
		return false
	}
	// The tag "!" leaves no trace in the node.
	line := lines[node.Line-1]
	return !strings.HasPrefix(line[len(firstRunes(line, node.Column-1)):], "!")
}

// blank reports whether Python's strip or JavaScript's trim would leave nothing.
func blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !ambiguousCharacter(r) })
}
