package console

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestCallLineKeepsParamsAsOneWord(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		params, err := json.Marshal(map[string]string{"text": rapid.String().Draw(t, "text") + "' $(x) `y` \\ \u202e\U000e0041"})
		require.NoError(t, err)
		head := skillHead{
			ID: skill.ID{Namespace: "a", Name: "b"}, Skill: api.Skill{Kind: api.KindEndpoint},
			Shown: &api.Version{Current: true}, Spec: api.Spec{Examples: []api.Example{{Params: params}}},
		}
		words, err := shellquote.Split(commandLines(head, "http://[::1]:80")[0].Text)
		require.NoError(t, err)
		require.Len(t, words, 7)
		assert.JSONEq(t, string(params), words[6])
		assert.False(t, strings.ContainsFunc(words[6], func(c rune) bool { return !unicode.IsPrint(c) }))
	})
}

func TestSchemaRowsFollowReferencesWithinBounds(t *testing.T) {
	t.Parallel()
	rows := schemaRows([]byte(`{"properties":{"items":{"type":"array","items":{"$ref":"#/$defs/a.b"}}},"$defs":{"a.b":{"type":"object","required":["n"],"properties":{"n":{"type":["integer","null"],"minimum":1}}}}}`))
	require.Len(t, rows, 2)
	assert.Equal(t, "array of object", rows[0].Type)
	assert.Equal(t, []any{"items[].n", "integer or null", true, []string{"≥ 1"}}, []any{rows[1].Path, rows[1].Type, rows[1].Required, rows[1].Rules})

	var loops []string
	for i := range 50 {
		loops = append(loops, fmt.Sprintf(`"p%d":{"$ref":"#"}`, i))
	}
	assert.Len(t, schemaRows([]byte(`{"properties":{`+strings.Join(loops, ",")+`}}`)), maxSchemaRows)
}
