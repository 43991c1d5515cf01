package imported

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/manifest"
)

// Level is how much a tool changed.
type Level string

// The levels of change. Same has no name, since it makes no version.
const (
	Same  Level = ""
	Patch Level = "patch"
	Minor Level = "minor"
	Major Level = "major"
)

// Compare says how a tool changed, and what breaks in a major change or may break in a minor one.
// Order means nothing in an object's keys, or in a list of setKeywords.
func Compare(older, newer *manifest.Manifest) (Level, []api.Fault) {
	if reflect.DeepEqual(content(older), content(newer)) {
		return Same, nil
	}
	if sameRules(older.InputSchema, newer.InputSchema) && sameRules(older.OutputSchema, newer.OutputSchema) {
		if older.Idempotent == newer.Idempotent && reflect.DeepEqual(older.Upstream, newer.Upstream) {
			return Patch, nil
		}
		return Minor, nil
	}
	breaking, undecided := manifest.Compare(&older.Spec, &newer.Spec)
	if len(breaking) > 0 {
		return Major, withoutAdvice(breaking)
	}
	// A major would stop every pinned caller, while a minor refuses only the params that no longer fit.
	return Minor, withoutAdvice(undecided)
}

// publishersAdvice ends a fault's message. Nobody publishes an imported tool, so nobody could follow it.
var publishersAdvice = regexp.MustCompile(`[;:] (undo it, or|keep it, or|if it breaks callers,) publish a new major version$`)

// Differences lists what in newer breaks a caller of older.
func Differences(older, newer *manifest.Manifest) []api.Fault {
	breaking, _ := manifest.Compare(&older.Spec, &newer.Spec)
	return withoutAdvice(breaking)
}

func withoutAdvice(faults []api.Fault) []api.Fault {
	for i := range faults {
		faults[i].Message = publishersAdvice.ReplaceAllString(faults[i].Message, "")
	}
	return faults
}

// After returns the next version at this level.
func (l Level) After(version *semver.Version) *semver.Version {
	switch l {
	case Major:
		return new(version.IncMajor())
	case Minor:
		return new(version.IncMinor())
	}
	return new(version.IncPatch())
}

func content(m *manifest.Manifest) any {
	whole := jsonyaml.ValueOf(m.JSON)
	return tree(whole.With("skill", whole.Get("skill").Without("version")))
}

func tree(value jsonyaml.Value) any {
	return sortSets(value.Tree(func(scalar jsonyaml.Value) any { return [2]any{scalar.IsString(), scalar.Text()} }))
}

// sortSets works in place. A server that builds these lists from a set may order them anew at each start.
func sortSets(value any) any {
	switch node := value.(type) {
	case []any:
		for _, item := range node {
			sortSets(item)
		}
	case map[string]any:
		for keyword, child := range node {
			if list, isList := sortSets(child).([]any); isList && slices.Contains(setKeywords, keyword) {
				slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
		}
	}
	return value
}

var (
	setKeywords = []string{"required", "enum", "type"}
	// wordKeywords only describe a value.
	wordKeywords = []string{"title", "description", "example", "examples", "$comment", "deprecated"}
	// nameKeywords hold objects whose keys are the author's names, which may be "title" too.
	nameKeywords = []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
	// valueKeywords hold plain values, not schemas.
	valueKeywords = []string{"const", "enum", "default"}
)

func sameRules(a, b []byte) bool {
	return reflect.DeepEqual(withoutWords(tree(jsonyaml.ValueOf(a))), withoutWords(tree(jsonyaml.ValueOf(b))))
}

// withoutWords removes a schema's descriptions, in place.
func withoutWords(schema any) any {
	switch node := schema.(type) {
	case []any:
		for _, item := range node {
			withoutWords(item)
		}
	case map[string]any:
		for keyword, value := range node {
			named, isObject := value.(map[string]any)
			switch {
			case slices.Contains(wordKeywords, keyword):
				delete(node, keyword)
			case isObject && slices.Contains(nameKeywords, keyword):
				for _, subschema := range named {
					withoutWords(subschema)
				}
			case !slices.Contains(valueKeywords, keyword):
				withoutWords(value)
			}
		}
	}
	return schema
}

// NewWords returns the texts that a model would read in newer, and that older lacks. older may be nil.
// Values that only illustrate, such as examples and defaults, are returned apart from the prose.
func NewWords(older, newer *manifest.Manifest) (prose, values []string) {
	seen := map[string]bool{}
	var walk func(key string, value jsonyaml.Value)
	add := func(list *[]string, text string) {
		if !seen[text] {
			seen[text], *list = true, append(*list, text)
		}
	}
	walk = func(key string, value jsonyaml.Value) {
		if value.IsString() && slices.Contains([]string{"title", "description", "usage", "$comment"}, key) {
			add(&prose, value.Str())
		} else if value.IsString() {
			add(&values, value.Str())
		}
		for name, child := range value.Children() {
			add(&values, name)
			walk(name, child)
		}
	}
	if older != nil {
		walk("", jsonyaml.ValueOf(older.JSON))
		prose, values = nil, nil
	}
	walk("", jsonyaml.ValueOf(newer.JSON))
	return prose, values
}
