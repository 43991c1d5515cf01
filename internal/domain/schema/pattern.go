package schema

import (
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"unicode/utf16"
)

const (
	maxPatternLength = 4096
	// maxPatternSize bounds the instructions of all a schema's patterns together.
	maxPatternSize = 100_000
)

// The last branch consumes other escapes, so that \\u0041 stays as it is.
var patternEscape = regexp.MustCompile(`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}` +
	`|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\.`)

// toRE2 rewrites ECMAScript's Unicode escapes.
func toRE2(pattern string) string {
	return patternEscape.ReplaceAllStringFunc(pattern, func(match string) string {
		switch {
		case match[1] != 'u' || len(match) == 2:
			return match
		case match[2] == '{':
			return `\x` + match[2:]
		case len(match) == len(`\uXXXX`):
			return `\x{` + match[2:] + `}`
		}
		high, _ := strconv.ParseInt(match[2:6], 16, 32)
		low, _ := strconv.ParseInt(match[8:], 16, 32)
		return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(rune(high), rune(low)))
	})
}

func (p *preparer) patterns(node map[string]any, place string) {
	if pattern, ok := node["pattern"].(string); ok {
		node["pattern"] = p.pattern(pattern, place+"/pattern")
	}
	named, _ := node["patternProperties"].(map[string]any)
	for _, pattern := range slices.Sorted(maps.Keys(named)) {
		at := place + "/patternProperties/" + escape(pattern)
		rewritten := p.pattern(pattern, at)
		if rewritten == pattern {
			continue
		}
		if _, taken := named[rewritten]; taken {
			p.add(at, "invalid_pattern", "%s repeats another pattern; merge the two", show(pattern))
		}
		named[rewritten] = named[pattern]
		delete(named, pattern)
	}
}

// pattern checks one pattern, records its width and gives its RE2 form.
func (p *preparer) pattern(pattern, place string) string {
	if p.patternSize > maxPatternSize {
		return pattern
	}
	if len(pattern) > maxPatternLength {
		p.add(place, "invalid_pattern", "%s is over %d bytes long; shorten it, or use enum", show(pattern), maxPatternLength)
		return pattern
	}
	rewritten := toRE2(pattern)
	parsed, err := syntax.Parse(rewritten, syntax.Perl)
	if err != nil {
		p.add(place, "invalid_pattern",
			"%s is not an RE2 pattern (%s); rewrite it without lookahead, lookbehind, backreferences or counts above 1000",
			show(pattern), truncate(err.Error()))
		p.patternSize += len(pattern)
		return pattern
	}
	if p.patternSize += len(pattern) + size(parsed); p.patternSize > maxPatternSize {
		p.add(place, "schema_too_complex",
			"with %s the patterns expand to over %d instructions; lower their counts, or use maxLength", show(pattern), maxPatternSize)
	}
	p.widths[rewritten] = width(parsed)
	return rewritten
}

// size estimates the instructions that a pattern expands to.
func size(re *syntax.Regexp) int {
	total := 1 + len(re.Rune)/16
	if re.Op == syntax.OpLiteral {
		total = len(re.Rune)
	}
	for _, sub := range re.Sub {
		total += size(sub)
	}
	if re.Op == syntax.OpRepeat {
		total *= max(re.Min, re.Max, 1)
	}
	return total
}

// width bounds the instructions that are live at one byte of text. That is all
// of them, except that an anchored pattern has a single thread up to the end of
// its first repeat, which makes the usual ^[a-z]{1,255}$ cheap.
func width(re *syntax.Regexp) int {
	total := size(re)
	if re.Op != syntax.OpConcat || re.Sub[0].Op != syntax.OpBeginText {
		return total
	}
	for _, part := range re.Sub {
		if len(part.Sub) == 0 {
			total -= size(part)
			continue
		}
		if part.Op == syntax.OpRepeat && len(part.Sub[0].Sub) == 0 {
			total -= size(part)
		}
		break
	}
	return total + 3
}
