package tooldef

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestNamesAreLegalAndDistinct(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "finance-currency__get_exchange_rate", Name(skill.ID{Namespace: "finance.currency", Name: "get-exchange_rate"}))

	long := strings.Repeat("x", 58)
	ids := rapid.Custom(func(t *rapid.T) skill.ID {
		return skill.ID{
			Namespace: rapid.StringMatching(`(`+long+`)?[a_]{1,2}(\.[a_])?`).Draw(t, "namespace"),
			Name:      rapid.StringMatching(`(`+long+`)?[a_]{1,3}`).Draw(t, "name"),
		}
	})
	owners := map[string]skill.ID{}
	for seed := range 3000 {
		id := ids.Example(seed)
		name := Name(id)
		require.Regexp(t, `^[a-zA-Z0-9_-]{1,64}$`, name)
		if owner, taken := owners[name]; taken {
			require.Equal(t, owner, id, name)
		}
		owners[name] = id
	}
}

func TestDefine(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ format, input, output, want string }{
		"OpenAI, with no type and a bare array": {
			api.FormatOpenAI, `{"properties":{"ids":{"type":"array"},"n":{"maximum":9007199254740993}}}`, "",
			`{"type":"function","function":{"name":"a__b","description":"Does it.","strict":false,"parameters":
			{"type":"object","properties":{"ids":{"type":"array","items":{}},"n":{"maximum":9007199254740993}}}}}`,
		},
		"Anthropic, with combinators at the root": {
			api.FormatAnthropic, `{"allOf":[{"$ref":"#/$defs/id"}],"$defs":{"id":{"required":["id"],"properties":{"id":true}}},
			"oneOf":[{"required":["by"],"properties":{"by":{"const":"a"}}},{"properties":{"by":{"const":"b"}}}]}`, "",
			`{"name":"a__b","description":"Does it.","input_schema":{"type":"object","required":["id"],
			"$defs":{"id":{"required":["id"],"properties":{"id":true}}},"properties":{"id":{},"by":{"anyOf":[{"const":"a"},{"const":"b"}]}}}}`,
		},
		"Anthropic, with a Chinese key": {
			api.FormatAnthropic, `{"required":["城市"],"additionalProperties":false,"properties":{"城市":{"type":"string"}}}`, "",
			`{"name":"a__b","description":"Does it.","input_schema":{"type":"object","required":[],"properties":{},"additionalProperties":true,
			"description":"Also send these keys, exactly as written: {\"properties\":{\"城市\":{\"type\":\"string\"}},\"required\":[\"城市\"]}"}}`,
		},
		"a property that a root allOf narrows": {
			api.FormatAnthropic, `{"properties":{"a":{"type":"string"},"b":{"enum":[1,2]}},
			"allOf":[{"properties":{"a":{"type":"string","enum":["x"]},"b":{"enum":[2,3]}}}]}`, "",
			`{"name":"a__b","description":"Does it.","input_schema":{"type":"object",
			"properties":{"a":{"type":"string","enum":["x"]},"b":{"allOf":[{"enum":[1,2]},{"enum":[2,3]}]}}}}`,
		},
		"draft 4, with nullable": {
			api.FormatMCP, `{"$schema":"http://json-schema.org/draft-04/schema#","nullable":true,"allOf":[{"$ref":"#/definitions/p"}],
			"definitions":{"p":{"required":["n"],"properties":{"n":{"type":"number","nullable":true,"minimum":0,"exclusiveMinimum":true}}}}}`,
			`{"type":"object","nullable":true}`,
			`{"name":"a__b","description":"Does it.","annotations":{"idempotentHint":false},"inputSchema":{"type":"object","required":["n"],
			"properties":{"n":{"type":["number","null"],"exclusiveMinimum":0}},
			"$defs":{"p":{"required":["n"],"properties":{"n":{"type":["number","null"],"exclusiveMinimum":0}}}}}}`,
		},
		"MCP, with an object for output": {
			api.FormatMCP, `{}`, `{"required":["rate"]}`,
			`{"name":"a__b","description":"Does it.","annotations":{"idempotentHint":false},
			"inputSchema":{"type":"object","properties":{}},"outputSchema":{"type":"object","properties":{},"required":["rate"]}}`,
		},
		"MCP, which has no place for an array as output": {
			api.FormatMCP, `{"$ref":"#"}`, `{"type":"array"}`,
			`{"name":"a__b","description":"Does it.","annotations":{"idempotentHint":false},"inputSchema":{"type":"object","properties":{}}}`,
		},
	} {
		spec := &api.Spec{Description: "Does it.", InputSchema: json.RawMessage(test.input)}
		if test.output != "" {
			spec.OutputSchema = json.RawMessage(test.output)
		}
		got, err := json.Marshal(Define(test.format, skill.ID{Namespace: "a", Name: "b"}, spec))
		require.NoError(t, err)
		assert.JSONEq(t, test.want, string(got), name)
	}
}
