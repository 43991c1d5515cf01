package imported_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/imported"
)

func toolOf(description, input string) imported.Tool {
	return imported.Tool{Upstream: api.Upstream{Name: "pets/get"}, Labels: []string{"method:GET"}, Spec: api.Spec{
		Namespace: "acme", Name: "pets_get", TimeoutMS: 1000, Description: description, InputSchema: json.RawMessage(input),
	}}
}

func define(t *testing.T, tool imported.Tool) *imported.Definition {
	t.Helper()
	definition, err := imported.Define(tool, nil)
	require.NoError(t, err)
	return definition
}

func TestPatternsPickTools(t *testing.T) {
	tool := toolOf("", "")
	assert.True(t, imported.Selector(nil, nil)(&tool))
	assert.True(t, imported.Selector([]string{"p*t"}, []string{"tag:*"})(&tool))
	assert.False(t, imported.Selector([]string{"pets"}, nil)(&tool))
	assert.False(t, imported.Selector([]string{"*"}, []string{"method:get"})(&tool))
}

func TestALongDescriptionIsKeptAsTheUsage(t *testing.T) {
	long := strings.Repeat("é", 5000)
	definition := define(t, toolOf(long, ""))
	assert.Len(t, []rune(definition.Description), 4096)
	assert.Equal(t, long, definition.Usage)
}

func TestOverridesReplaceFieldsAndAreChecked(t *testing.T) {
	definition, err := imported.Define(toolOf("Get a pet.", ""), json.RawMessage(`{"description":"Ours."}`))
	require.NoError(t, err)
	assert.Equal(t, "Ours.", definition.Description)

	_, err = imported.Define(toolOf("Get a pet.", ""), json.RawMessage(`{"timeout_ms":"soon"}`))
	require.ErrorContains(t, err, "timeout_ms")
}

func TestOnlyAFaultyInputSchemaCostsTheTool(t *testing.T) {
	const faulty = `{"properties":{"a":{"$ref":"#/nowhere"}}}`
	_, err := imported.Define(toolOf("Get a pet.", faulty), nil)
	require.ErrorContains(t, err, "input_schema")

	tool := toolOf("Get a pet.", "")
	tool.Spec.OutputSchema = json.RawMessage(faulty)
	assert.Contains(t, strings.Join(define(t, tool).Notes, ""), "the output schema was left out")
}

func TestTheLevelOfAChange(t *testing.T) {
	older := define(t, toolOf("Get a pet.", `{"type":"object","properties":{"title":{"type":"string"}}}`)).As("2.1.0")
	for input, want := range map[string]imported.Level{
		`{"properties":{"title":{"type":"string"}},"type":"object"}`:                      imported.Same,
		`{"type":"object","properties":{"title":{"type":"string","description":"New."}}}`: imported.Patch,
		`{"type":"object","properties":{"title":{"type":["string","null"]}}}`:             imported.Minor,
		`{"type":"object","properties":{"title":{"type":"integer"}}}`:                     imported.Major,
		`{"type":"object","properties":{"title":{"type":"string"}},"required":["title"]}`: imported.Major,
	} {
		level, breaking := imported.Compare(older, define(t, toolOf("Get a pet.", input)).Manifest)
		assert.Equal(t, want, level, input)
		assert.Equal(t, want == imported.Major, len(breaking) > 0, input)
	}
}

func TestNewWordsLeavesOutWhatWasReleased(t *testing.T) {
	older := define(t, toolOf("Get a pet.", `{"type":"object"}`))
	newer := define(t, toolOf("Get a pet.", `{"type":"object","properties":{"id":{"description":"Its id.","default":"rex"}}}`))
	prose, values := imported.NewWords(older.Manifest, newer.Manifest)
	assert.Equal(t, []string{"Its id."}, prose)
	assert.Contains(t, values, "rex")
}
