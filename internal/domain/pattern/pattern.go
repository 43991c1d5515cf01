// Package pattern matches the regular expressions of JSON Schema: ECMA-262's, with the u flag.
//
// A pattern that RE2 can express runs on Go's regexp, in linear time. The rest, such as those with lookaround or
// backreferences, run on a backtracking engine under a time limit. RE2's own syntax, such as (?i) and [[:alpha:]], is read too.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	// matchTimeout limits one try at one text.
	matchTimeout = 20 * time.Millisecond
	// maxStack limits the words of memory that one match backtracks through.
	maxStack = 1 << 20
)

// The engine's clock ticks every 100 ms by default, which is too coarse for matchTimeout.
func init() { regexp2.SetTimeoutCheckPeriod(2 * time.Millisecond) }

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	// Source is the pattern as it was written.
	Source string
	// Size estimates the instructions that it expands to.
	Size int
	// Width bounds the instructions that run for each byte of text. It is 0 for a pattern that backtracks.
	Width int

	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// ErrTooLarge is the error for a pattern whose Size is over the caller's limit.
var ErrTooLarge = errors.New("the pattern expands to too many instructions")

// Compile compiles a pattern, unless it would expand to more than maxSize instructions.
func Compile(source string, maxSize int) (*Pattern, error) {
	respelled := FromPython(source)
	p, err := compile(respelled, maxSize)
	if err != nil && respelled != source && !errors.Is(err, ErrTooLarge) {
		// To RE2, and so in a stored schema, a {,3} with nothing to repeat is plain text.
		p, err = compile(source, maxSize)
	}
	if err != nil {
		return nil, err
	}
	p.Source = source
	return p, nil
}

func compile(source string, maxSize int) (*Pattern, error) {
	translated := toRE2(source)
	parsed, err := syntax.Parse(translated, syntax.Perl)
	if err != nil {
		return compileBacktracking(source, maxSize)
	}
	p := &Pattern{Size: len(source) + size(parsed), Width: width(parsed)}
	if p.Size > maxSize {
		return nil, ErrTooLarge
	}
	p.linear, err = regexp.Compile(translated)
	return p, err
}

func compileBacktracking(source string, maxSize int) (*Pattern, error) {
	// A Unicode property stands for hundreds of ranges.
	properties := strings.Count(source, `\p{`) + strings.Count(source, `\P{`)
	p := &Pattern{Size: 2*len(source) + 100*properties}
	if p.Size > maxSize {
		return nil, ErrTooLarge
	}
	strict, stack := toStrictECMA(source), regexp2.OptionMaxBacktrackingStackSize(maxStack)
	compiled, err := regexp2.Compile(strict, regexp2.ECMAScript|regexp2.Unicode, stack)
	if err != nil {
		return nil, errors.New(strings.TrimSuffix(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `"+strict+"`"))
	}
	compiled.MatchTimeout = matchTimeout
	p.backtracking = compiled
	return p, nil
}

// Backtracks reports whether a match may take more than linear time.
func (p *Pattern) Backtracks() bool { return p.backtracking != nil }

// Match reports whether any part of text matches. If it gives up, which takes under 50 ms, the error is a *TooSlowError.
func (p *Pattern) Match(text string) (bool, error) {
	if !p.Backtracks() {
		return p.linear.MatchString(text), nil
	}
	result := bestOfTwo(matchTimeout, func() attempt { return p.try(text) })
	return result.matched, result.err
}

// attempt is one try at one text.
type attempt struct {
	matched bool
	took    time.Duration
	err     error
}

func (p *Pattern) try(text string) attempt {
	start := time.Now()
	matched, err := p.backtracking.MatchString(text)
	if err != nil {
		err = &TooSlowError{p.Source}
	}
	return attempt{matched, time.Since(start), err}
}

// bestOfTwo tries again unless the first try was quick, since on a busy machine the time may have gone to other goroutines.
func bestOfTwo(quick time.Duration, try func() attempt) attempt {
	first := try()
	if first.err == nil && first.took < quick {
		return first
	}
	if second := try(); second.err == nil && (first.err != nil || second.took < first.took) {
		return second
	}
	return first
}

// TooSlowError says that matching was stopped, so it is not known whether the text matches.
type TooSlowError struct{ Source string }

func (e *TooSlowError) Error() string { return "the pattern " + e.Source + " backtracks too much" }
