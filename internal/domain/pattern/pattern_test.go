package pattern

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const anySize = 1 << 20

func TestMain(m *testing.M) {
	// Defaults only: flags on the command line are parsed later.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	os.Exit(m.Run())
}

func match(t require.TestingT, source, text string) bool {
	p, err := Compile(source, anySize)
	require.NoError(t, err, source)
	matched, err := p.Match(text)
	require.NoError(t, err, source)
	return matched
}

func TestBothEnginesFollowECMA262(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{`^\s$`, "\u3000", "\u0085"}, {`^[\s-]+$`, "\ufeff-\v", "a"}, {`^[^\S]$`, "\u00a0", "\u200b"}, {`^\S$`, "汇", "\u2003"},
		{`^a$`, "a", "a\n"}, {`^\d$`, "7", "٧"}, {`^\w$`, "_", "é"}, {`a\b`, "aé", "ab"},
		{`^.$`, "😀", "\r"}, {`^.$`, "\u0085", "\u2028"}, {`^[^]$`, "\n", ""}, {`^[^][a]$`, "\na", "b"}, {`^[.]$`, ".", "a"},
		{`^\p{Script=Han}$`, "汇", "a"}, {`^\p{sc=Grek}$`, "α", "a"}, {`^\p{scx=Hira}$`, "ー", "a"}, {`^\P{Letter}$`, "1", "é"},
		{`^\p{Extended_Pictographic}$`, "😀", "a"}, {`^[\p{gc=Lu}\-]+$`, "É-", "é"},
		{`^\cJ[\b]\0$`, "\n\b\x00", "cJb0"}, {`^\u{1F600}\ud83d\ude00\u0041$`, "😀😀A", "u"}, {`^\\u0041\\s$`, `\u0041\s`, "A "},
		{`^(a|b)\1$`, "bb", "ab"}, {`^(?<x>a|b)\k<x>$`, "bb", "ab"}, {`(?<!a)b`, "cb", "ab"}, {`^a{2,1500}$`, strings.Repeat("a", 1500), "a"},
		// Spellings from outside the u flag, and from Python.
		{`^[\w-.\_]+\@{x}]$`, "a-._@{x}]", ",@{x}]"}, {`^(?P<x>a|b)(?P=x)\Z`, "aa", "aa\n"}, {`^\汇\ $`, "汇 ", "汇"},
		{`^[\U0001F600-\U0001F64F]$`, "😀", "U"}, {`^\U0001F600\U0000002E$`, "😀.", "😀a"}, {`^\\U0001F600$`, `\U0001F600`, "😀"},
		{`^\d{,3}$`, "12", "1234"}, {`^c[ab]{,2}$`, "c", "caba"}, {`^a\{,3}$`, "a{,3}", "a"},
		{`^[{,3}]$`, ",", "0"}, {`^({,3})$`, "{,3}", ""},
	} {
		for _, source := range []string{c[0], `(?=[^])` + c[0]} {
			assert.True(t, match(t, source, c[1]), "%s on %q", source, c[1])
			assert.False(t, match(t, source, c[2]), "%s on %q", source, c[2])
		}
	}
}

func TestRE2SyntaxKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	for source, text := range map[string]string{
		`(?i)^abc\z`: "ABC", `(?s)^a.b$`: "a\nb", `^[[:alpha:].]+$`: "a.", `^\pL\p{Han}$`: "é汇", `^\Q.\s\E$`: `.\s`,
		`^[]a]+$`: "]a", `^[^]]$`: "a", `^[^][]$`: "a", `^\x{41}$`: "A",
	} {
		assert.True(t, match(t, source, text), source)
	}
}

// Stored schemas may hold any RE2 pattern.
func TestEveryRE2PatternRunsInLinearTime(t *testing.T) {
	t.Parallel()
	parts := strings.Fields(`a z . - ^ $ [ [^ ] ( ) (?s) (?i: | * + {2} { } \s \S \d \b \\ \. \] \Q \E [:alpha:] [: :] \pL \p{Han} \x41`)
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 8).Draw(t, "parts"), "")
		if _, err := regexp.Compile(source); err == nil {
			p, err := Compile(source, anySize)
			require.NoError(t, err)
			require.False(t, p.Backtracks(), source)
		}
	})
}

func TestOneStallDoesNotSpoilAMatch(t *testing.T) {
	t.Parallel()
	usual := attempt{matched: true, took: 2 * time.Millisecond}
	delayed := attempt{matched: true, took: 15 * time.Millisecond}
	stopped := attempt{took: matchTimeout, err: &TooSlowError{}}
	for _, c := range []struct{ first, second, want attempt }{
		{usual, stopped, usual}, {stopped, usual, usual}, {usual, delayed, usual}, {delayed, usual, usual}, {stopped, stopped, stopped},
	} {
		tries := []attempt{c.first, c.second}
		assert.Equal(t, c.want, bestOfTwo(time.Millisecond, func() (next attempt) {
			next, tries = tries[0], tries[1:]
			return next
		}))
	}
}

func TestCompileRefuses(t *testing.T) {
	t.Parallel()
	for _, source := range []string{`(?=a`, `[b-a]`, `\p{Script=Klingon}`, `(a)\2`, `*`, `a\`} {
		_, err := Compile(source, anySize)
		assert.Error(t, err, source)
	}
	_, err := Compile(`a{999}`, 100)
	assert.ErrorIs(t, err, ErrTooLarge)
}
