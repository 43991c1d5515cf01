package imported

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxName = 64

var (
	// An acronym ends before the next word's capital, as in "HTTPServer", but keeps a plural's s, as in "IDs".
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z](?:[a-rt-z]|s[a-z]))`)
	afterWord    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separators   = regexp.MustCompile(`[^a-z0-9]+`)
)

// SnakeCase turns "getPetById" into "get_pet_by_id". It is empty for a name with no ASCII letter or digit.
func SnakeCase(name string) string {
	name = afterWord.ReplaceAllString(afterAcronym.ReplaceAllString(name, "${1}_$2"), "${1}_$2")
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// Names gives a skill's name to each of the tools that have none yet, whatever their order. taken
// reports the names that the source's other tools hold. A name that is taken or too long ends in a hash.
func Names(tools []string, taken func(name string) bool) map[string]string {
	// A tool that is already spelled as a skill has the first claim to that name.
	rank := func(tool string) int {
		if SnakeCase(tool) == tool {
			return 0
		}
		return 1
	}
	ordered := slices.SortedFunc(slices.Values(tools), func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) })
	names, given := map[string]string{}, map[string]bool{}
	for _, tool := range ordered {
		plain := SnakeCase(tool)
		name := plain
		for attempt := 0; name == "" || len(name) > maxName || given[name] || taken(name); attempt++ {
			sum := sha256.Sum256(fmt.Append(nil, attempt, tool))
			suffix := fmt.Sprintf("_%x", sum[:3])
			name = strings.TrimSuffix(cmp.Or(plain[:min(len(plain), maxName-len(suffix))], "tool"), "_") + suffix
		}
		names[tool], given[name] = name, true
	}
	return names
}
