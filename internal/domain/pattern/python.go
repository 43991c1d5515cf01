package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const pythonEscapeSyntax = `\\U[[:xdigit:]]{8}|\\.`

var (
	pythonEscapes = regexp.MustCompile(`(?s)` + pythonEscapeSyntax)
	pythonTokens  = regexp.MustCompile(`(?s)` + quoteSyntax + `|` + pythonEscapeSyntax + `|` + classSyntax + `|\{,\d+\}`)
)

// FromPython respells Python's \U0001F600 and {,3}, which the u flag forbids, in a way that both dialects read.
func FromPython(source string) string {
	return pythonTokens.ReplaceAllStringFunc(source, func(token string) string {
		switch token[0] {
		case '{':
			return "{0" + token[1:]
		case '[':
			return pythonEscapes.ReplaceAllStringFunc(token, escapeFromPython)
		}
		return escapeFromPython(token)
	})
}

func escapeFromPython(escape string) string {
	digits, isLong := strings.CutPrefix(escape, `\U`)
	code, err := strconv.ParseInt(digits, 16, 32)
	switch {
	case !isLong || err != nil || code > unicode.MaxRune:
		return escape
	case code <= 0xffff:
		return fmt.Sprintf(`\u%04x`, code)
	}
	return string(rune(code))
}
