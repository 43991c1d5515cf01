package skill

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// resolve takes the releases as "name@version", each with its dependencies.
func resolve(t *testing.T, graph map[string]string, root string) Closure {
	t.Helper()
	parse := func(list string) (dependencies []Dependency) {
		for text := range strings.FieldsSeq(list) {
			dependency, err := ParseDependency("n/" + text)
			require.NoError(t, err)
			dependencies = append(dependencies, dependency)
		}
		return dependencies
	}
	skills := map[ID]*Skill{}
	for name, needs := range graph {
		self := parse(name)[0]
		if skills[self.ID] == nil {
			skills[self.ID] = &Skill{ID: self.ID}
		}
		skills[self.ID].Add(&Release{Version: self.Range.exact, Promoted: true, Level: 1, Dependencies: parse(needs)})
	}
	return Resolve(ID{"n", "root"}, parse(root), func(id ID) *Skill { return skills[id] })
}

func TestResolveFaults(t *testing.T) {
	t.Parallel()
	graph := map[string]string{"a@1.0.0": "b@^1", "b@1.0.0": "", "b@2.0.0": "a", "up@1.0.0": "ROOT", "c@1.0.0": "secret"}
	for root, want := range map[string]string{
		"root":   "n/root → n/root is a cycle",
		"up":     "n/root → n/up → n/root is a cycle",
		"b@^2 a": "n/root → n/b → n/a → n/b is a cycle",
		"a b@^2": "n/root → n/b → n/a → n/b is a cycle",
		"a@^3":   "try ^1.0.0",
		"gone":   "n/gone is not published",
		"c":      "one of its dependencies is not available",
	} {
		faults := resolve(t, graph, root).Faults
		require.Len(t, faults, 1, root)
		assert.Contains(t, faults[0].Message, want)
		assert.NotContains(t, faults[0].Message, "secret")
	}
}

func TestResolvePinsEachReleaseOnceUpToTheLimit(t *testing.T) {
	t.Parallel()
	graph := map[string]string{"s0@1.0.0": "", "s1@1.0.0": "s0"}
	for i := 2; i <= MaxClosure; i++ {
		graph[fmt.Sprintf("s%d@1.0.0", i)] = fmt.Sprintf("s%d s%d", i-1, i-2)
	}
	closure := resolve(t, graph, fmt.Sprintf("s%d s0", MaxClosure-1))
	require.Empty(t, closure.Faults)
	require.Len(t, closure.Pins, MaxClosure)
	for i, pin := range closure.Pins {
		require.Equal(t, fmt.Sprint("s", i), pin.Skill.Name)
	}
	faults := resolve(t, graph, fmt.Sprint("s", MaxClosure)).Faults
	require.Len(t, faults, 1)
	assert.Equal(t, "too_many", faults[0].Code)
}
