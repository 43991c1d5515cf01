package scan

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	ahocorasick "github.com/BobuSumisu/aho-corasick"
	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// A ruleSet is gitleaks' default configuration, and a rule for the hub's own
// tokens. Its detector is not used: that links archive formats and terminal
// styling, compiles every pattern up front, and runs each over a whole file for
// one keyword.
type ruleSet struct {
	Allowlist allowlist
	Rules     []*secretRule

	keywords *ahocorasick.Trie
	rulesOf  [][]int // for each keyword, the indexes of its rules
}

type secretRule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	Allowlists      []*allowlist

	pattern, path func() *regexp.Regexp
}

type allowlist struct {
	RegexTarget               string
	Paths, Regexes, StopWords []string

	patterns func() []*regexp.Regexp
}

const (
	genericRule    = "generic-api-key"
	privateKeyRule = "private-key"
	// namePrefix opens many patterns only to show a variable's whole name, and makes them many times slower.
	namePrefix = `[\w.-]{0,50}?`
)

// gitleaks loads the rules on first use. Each pattern is compiled when a file first needs it.
var gitleaks = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), set); err != nil {
		panic("scan: gitleaks' embedded rules: " + err.Error())
	}
	set.Rules = append(set.Rules, &secretRule{ID: "skillshub-token", Regex: `\bskh_[a-z2-7]{26}\b`, Entropy: 3, Keywords: []string{"skh_"}})
	// The generic rule goes last, so that a line is reported under the rule that names its issuer.
	generic := slices.IndexFunc(set.Rules, func(r *secretRule) bool { return r.ID == genericRule })
	set.Rules = slices.Concat(set.Rules[:generic], set.Rules[generic+1:], set.Rules[generic:generic+1])

	set.Allowlist.prepare()
	var keywords []string
	for i, r := range set.Rules {
		r.prepare()
		for _, keyword := range r.Keywords {
			k := slices.Index(keywords, strings.ToLower(keyword))
			if k < 0 {
				k = len(keywords)
				keywords, set.rulesOf = append(keywords, strings.ToLower(keyword)), append(set.rulesOf, nil)
			}
			set.rulesOf[k] = append(set.rulesOf[k], i)
		}
	}
	set.keywords = ahocorasick.NewTrieBuilder().AddStrings(keywords).Build()
	return set
})

func (r *secretRule) prepare() {
	r.pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.ReplaceAll(r.Regex, namePrefix, "")) })
	r.path = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(r.Path) })
	// A publisher chooses a file's path and the rest of a line, so neither may excuse a secret.
	r.Allowlists = slices.DeleteFunc(r.Allowlists, func(a *allowlist) bool { return len(a.Paths) > 0 || a.RegexTarget == "line" })
	for _, a := range r.Allowlists {
		a.prepare()
	}
}

func (r *secretRule) appliesTo(path string) bool { return r.Path == "" || r.path().MatchString(path) }

// secretIn returns where the secret lies in a match: in the group that the rule
// names, or else the first with any text, or else the whole.
func (r *secretRule) secretIn(match []int) span {
	for group := max(r.SecretGroup, 1); 2*group < len(match); group++ {
		if match[2*group] < match[2*group+1] {
			return span{match[2*group], match[2*group+1]}
		}
	}
	return span{match[0], match[1]}
}

// dismisses reports whether gitleaks would dismiss a match, by its entropy or an allowlist.
func (set *ruleSet) dismisses(r *secretRule, match, secret []byte) bool {
	return r.Entropy > 0 && entropy(secret) <= r.Entropy ||
		set.Allowlist.allows(match, secret) ||
		slices.ContainsFunc(r.Allowlists, func(a *allowlist) bool { return a.allows(match, secret) })
}

func (a *allowlist) prepare() {
	a.patterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
		for _, expr := range a.Regexes {
			patterns = append(patterns, regexp.MustCompile(expr))
		}
		return patterns
	})
}

func (a *allowlist) allows(match, secret []byte) bool {
	target, folded := secret, string(bytes.ToLower(secret))
	if a.RegexTarget == "match" {
		target = match
	}
	return slices.ContainsFunc(a.StopWords, func(word string) bool { return strings.Contains(folded, word) }) ||
		slices.ContainsFunc(a.patterns(), func(p *regexp.Regexp) bool { return p.Match(target) })
}

// entropy returns the Shannon entropy in bits per byte.
func entropy(text []byte) (bits float64) {
	var counts [256]int
	for _, c := range text {
		counts[c]++
	}
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(text))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
