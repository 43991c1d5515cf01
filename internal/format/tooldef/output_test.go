package tooldef

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestDropDisputedRules(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ output, want string }{
		"types and bounds stay, and so do fields that are named like rules": {
			`{"properties":{"format":{"type":"string","format":"time","maxLength":9},"not":{"items":{"multipleOf":0.1}}}}`,
			`{"type":"object","properties":{"format":{"type":"string","maxLength":9},"not":{"items":{}}}}`,
		},
		"rules that would now refuse more": {
			`{"properties":{"a":{"oneOf":[{"pattern":"x"},{"pattern":"y"}]},"b":{"not":{"format":"email"}},
			"c":{"patternProperties":{"^x":{}},"additionalProperties":false}}}`,
			`{"type":"object","properties":{"a":{"anyOf":[{},{}]},"b":{},"c":{}}}`,
		},
		"behind references": {
			`{"properties":{"a":{"$ref":"#/components/a"}},
			"components":{"a":{"pattern":"x","not":{"const":1},"items":{"$ref":"#/components/a/not"},"contains":{"$ref":"#/components/a"}}}}`,
			`{"type":"object","properties":{"a":{"$ref":"#/components/a"}},"components":{"a":{"items":{},"contains":{"$ref":"#/components/a"}}}}`,
		},
	} {
		tool := Define(api.FormatMCP, skill.ID{Namespace: "a", Name: "b"}, &api.Spec{OutputSchema: json.RawMessage(test.output)})
		DropDisputedRules(tool)
		got, err := json.Marshal(tool["outputSchema"])
		require.NoError(t, err)
		assert.JSONEq(t, test.want, string(got), name)
	}
}
