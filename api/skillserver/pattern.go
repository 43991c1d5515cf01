package skillserver

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// A run of \uXXXX is taken whole, since two may be one surrogate pair. The last
// branch consumes other escapes, so that \\u0041 stays as it is.
var escape = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4})+|\\u\{[[:xdigit:]]+\}|\\.`)

// goPatterns rewrites the \u escapes in a schema's patterns, which the hub accepts
// and Go's regexp does not.
func goPatterns(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			goPatterns(item)
		}
	case map[string]any:
		if pattern, ok := node["pattern"].(string); ok {
			node["pattern"] = escape.ReplaceAllStringFunc(pattern, goEscape)
		}
		if byPattern, ok := node["patternProperties"].(map[string]any); ok {
			rewritten := map[string]any{}
			for pattern, schema := range byPattern {
				rewritten[escape.ReplaceAllStringFunc(pattern, goEscape)] = schema
			}
			node["patternProperties"] = rewritten
		}
		for _, child := range node {
			goPatterns(child)
		}
	}
}

func goEscape(match string) string {
	if digits, ok := strings.CutPrefix(match, `\u{`); ok {
		return `\x{` + digits
	}
	var text string
	if match[1] != 'u' || json.Unmarshal([]byte(`"`+match+`"`), &text) != nil {
		return match
	}
	var escaped strings.Builder
	for _, character := range text {
		fmt.Fprintf(&escaped, `\x{%x}`, character)
	}
	return escaped.String()
}
