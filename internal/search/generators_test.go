package search

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed. Passing -rapid.seed=0 picks a random one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// Each generator is made anew, since sharing one between tests is a data race.
// The vocabulary is small, so that skills share terms and names and often tie.

func anyWord() *rapid.Generator[string] {
	return rapid.SampledFrom([]string{"rate", "report", "daily", "send", "mail", "the", "7", "汇率", "天气"})
}

func anyText() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(anyWord(), 0, 4), func(words []string) string { return strings.Join(words, " ") })
}

// anyRequest may have several parts, a typo or the start of a word.
func anyRequest() *rapid.Generator[string] {
	joint := rapid.SampledFrom([]string{"", "", " and ", ". ", " reprot ", " dai "})
	return rapid.Custom(func(t *rapid.T) string {
		first, joint := anyText().Draw(t, "first"), joint.Draw(t, "joint")
		if joint == "" {
			return first
		}
		return first + joint + anyText().Draw(t, "second")
	})
}

func anySkill() *rapid.Generator[skill] {
	return rapid.Custom(func(t *rapid.T) skill {
		namespace := rapid.SampledFrom([]string{"a/", "b/", "c/"}).Draw(t, "namespace")
		s := live(namespace+anyWord().Draw(t, "name"), anyText().Draw(t, "description"))
		s.Health = rapid.SampledFrom([]float64{1, 1, 0.9, 0.2, 0.01}).Draw(t, "health")
		s.Zombie = rapid.Bool().Draw(t, "zombie")
		s.Keywords = rapid.SliceOfN(anyWord(), 0, 1).Draw(t, "keywords")
		s.Negatives = rapid.SliceOfN(anyText(), 0, 1).Draw(t, "negatives")
		return s
	})
}

func anyCatalog() *rapid.Generator[[]skill] {
	return rapid.SliceOfNDistinct(anySkill(), 1, 15, func(s skill) string { return s.ID })
}
