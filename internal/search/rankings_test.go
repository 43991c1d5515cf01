package search

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestRankings runs the scripts in testdata. A script has skills, each a line
// "skill ID" with indented "field text" lines, and then checks of the form
// "query => ID ID". A check lists every hit in order, unless it ends in "...".
func TestRankings(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			script, err := os.ReadFile(path)
			require.NoError(t, err)
			runScript(t, string(script))
		})
	}
}

func runScript(t *testing.T, script string) {
	t.Helper()
	var skills []skill
	for line := range strings.Lines(script) {
		word, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		query, ranking, isCheck := strings.Cut(line, "=>")
		switch {
		case word == "" || word == "#":
		case isCheck:
			ranking, isPrefix := strings.CutSuffix(strings.TrimSpace(ranking), "...")
			want, got := strings.Fields(ranking), ids(indexOf(skills...).Search(Query[string]{Text: query}))
			if isPrefix {
				got = got[:min(len(got), len(want))]
			}
			assert.Equal(t, want, got, "query %q", query)
		case word == "skill":
			skills = append(skills, live(text, ""))
		default:
			skills[len(skills)-1].set(t, word, text)
		}
	}
}

type skill struct {
	Document
	Signals
}

func live(id, description string) skill {
	_, name, _ := strings.Cut(id, "/")
	return skill{Document{ID: id, Name: name, Description: description}, Signals{Health: 1}}
}

func (s *skill) set(t *testing.T, field, text string) {
	t.Helper()
	texts := map[string]*string{"title": &s.Title, "description": &s.Description, "category": &s.Category, "usage": &s.Usage}
	lists := map[string]*[]string{
		"tag": &s.Tags, "keyword": &s.Keywords, "intent": &s.Intents, "negative": &s.Negatives,
		"example": &s.Examples, "param": &s.Params, "enum": &s.Enums,
	}
	switch {
	case texts[field] != nil:
		*texts[field] = text
	case lists[field] != nil:
		*lists[field] = append(*lists[field], text)
	case field == "zombie":
		s.Zombie = true
	default:
		require.Equal(t, "health", field, "unknown field")
		var err error
		s.Health, err = strconv.ParseFloat(text, 64)
		require.NoError(t, err)
	}
}

// indexOf gives each skill its ID as its value.
func indexOf(skills ...skill) *Index[string] {
	x := NewIndex[string]()
	for _, s := range skills {
		x.Put(Analyze(s.Document), s.ID, s.Signals)
	}
	return x
}

func ids(hits []Hit[string]) []string {
	found := []string{}
	for _, hit := range hits {
		found = append(found, hit.Value)
	}
	return found
}
