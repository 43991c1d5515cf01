package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	quoteSyntax  = `\\Q.*?(?:\\E|$)`
	escapeSyntax = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\[upP]\{[\w=]+\}|\\c[A-Za-z]|\\.`
	// A "]" that comes first is a member of its class in RE2, and ends the class in ECMA-262. The first branch takes
	// "[^]" as ECMA-262's class of everything, unless a "]" that would be left over shows that RE2's reading is meant.
	classSyntax = `\[\^\](?:\\.|[^\[\]\\])*\[?\]|\[\^\]|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]`

	// ECMA-262's \s and \S, as members of a class. Each begins and ends with a class, so that a "-" beside it makes no range.
	space    = `\s\v\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}\s`
	nonSpace = `\d\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}\d`
)

var (
	escapes = regexp.MustCompile(`(?s)` + escapeSyntax)
	// tokens finds all that may need translating, and all that hides such syntax: quoted text, classes and escapes.
	tokens = regexp.MustCompile(`(?s)` + quoteSyntax + `|` + escapeSyntax + `|` + classSyntax +
		`|\(\?P<|\(\?P=\w+\)|\{\d+(?:,\d*)?\}|[.{}\]]`)
	// dotAllFlag is RE2's (?s), under which "." is left to the engine.
	dotAllFlag     = regexp.MustCompile(`\(\?[imU]*s[imsU-]*[:)]`)
	propertyPrefix = regexp.MustCompile(`\{(?:Script|sc|General_Category|gc)=`)
)

// toRE2 rewrites what the two dialects spell or mean differently. What RE2 lacks is left for its parser to refuse.
func toRE2(source string) string {
	dotAll := dotAllFlag.MatchString(source)
	return tokens.ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == "." && !dotAll:
			return `[^\n\r\x{2028}\x{2029}]`
		case token == "[^]":
			return `(?s:.)`
		case token == `\s` || token == `\S`:
			return "[" + memberToRE2(token) + "]"
		case token[0] == '[':
			return escapes.ReplaceAllStringFunc(token, memberToRE2)
		case token[0] == '\\':
			return escapeToRE2(token)
		}
		return token
	})
}

// memberToRE2 translates an escape inside a class.
func memberToRE2(escape string) string {
	switch escape {
	case `\s`:
		return space
	case `\S`:
		return nonSpace
	case `\b`:
		return `\x08`
	}
	return escapeToRE2(escape)
}

func escapeToRE2(escape string) string {
	switch kind, rest := escape[1], escape[2:]; {
	case kind > unicode.MaxASCII:
		return escape[1:]
	case rest == "":
	case kind == 'c':
		return fmt.Sprintf(`\x%02x`, rest[0]%32)
	case kind == 'p' || kind == 'P':
		return propertyPrefix.ReplaceAllString(escape, "{")
	case kind == 'u' && len(rest) == len(`XXXX\uXXXX`) && rest[0] != '{':
		high, _ := strconv.ParseInt(rest[:4], 16, 32)
		low, _ := strconv.ParseInt(rest[6:], 16, 32)
		return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(rune(high), rune(low)))
	case kind == 'u':
		return `\x{` + strings.Trim(rest, "{}") + `}`
	}
	return escape
}

// toStrictECMA rewrites what the u flag forbids, and patterns that were written without it or for Python often hold.
func toStrictECMA(source string) string {
	return tokens.ReplaceAllStringFunc(source, func(token string) string {
		switch {
		case token == "{" || token == "}" || token == "]":
			return `\` + token
		case token == "(?P<":
			return "(?<"
		case strings.HasPrefix(token, "(?P="):
			return `\k<` + token[len("(?P="):len(token)-1] + ">"
		case token == `\Z`:
			return `\z`
		case token[0] == '[':
			return escapes.ReplaceAllStringFunc(dashAfterClass.ReplaceAllString(token, `$1\-`), escapeToStrictECMA)
		case token[0] == '\\':
			return escapeToStrictECMA(token)
		}
		return token
	})
}

// dashAfterClass finds the "-" of [\w-.], which is no range.
var dashAfterClass = regexp.MustCompile(`((?:^|[^\\])(?:\\\\)*\\[dDsSwW])-`)

// escapeToStrictECMA spells a needlessly escaped character, as in \_ and \@, by its code.
func escapeToStrictECMA(escape string) string {
	if character := []rune(escape)[1]; character > unicode.MaxASCII || !unicode.In(character, unicode.Letter, unicode.Digit) {
		return fmt.Sprintf(`\u{%x}`, character)
	}
	return escape
}
