package imported_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/imported"
)

func TestASloppyInputSchemaIsRepairedWithOneNote(t *testing.T) {
	for sloppy, want := range map[string]string{
		`{"type":"","properties":null,"required":null}`:                 `{}`,
		`{"type":"object","properties":[]}`:                             `{"type":"object"}`,
		`{"required":["b","a","b",1]}`:                                  `{"required":["b","a"]}`,
		`{"required":["b","a","b"]}`:                                    `{"required":["b","a"]}`,
		`{"properties":{"a/b":{"description":null,"examples":"x"}}}`:    `{"properties":{"a/b":{}}}`,
		`{"properties":{"a":"string","required":null}}`:                 `{"properties":{"a":{},"required":{}}}`,
		`{"properties":{"properties":{"title":1}}}`:                     `{"properties":{"properties":{}}}`,
		`{"anyOf":[{"title":"A"},{"type":["any"]},{"type":"any"}]}`:     `{"anyOf":[{"title":"A"},{},{}]}`,
		`{"properties":{"a":{"required":true},"b":{"required":false}}}`: `{"properties":{"a":{},"b":{}},"required":["a"]}`,
		`{"required":["z"],"properties":{"o":{"required":true,"properties":{"a":{"required":true}}}}}`: `{
			"required":["z","o"],"properties":{"o":{"properties":{"a":{}},"required":["a"]}}}`,
	} {
		definition := define(t, toolOf("Get a pet.", sloppy))
		assert.JSONEq(t, want, string(definition.InputSchema), sloppy)
		require.Len(t, definition.Notes, 1, sloppy)
		assert.Contains(t, definition.Notes[0], "the input schema was repaired")
	}
}

func TestARepairThatCouldRefuseMoreValuesIsNotMade(t *testing.T) {
	for _, rule := range []string{`{"oneOf":[{"type":"string"},{"type":"int"}]}`, `{"not":{"type":"int"}}`} {
		_, err := imported.Define(toolOf("Get a pet.", `{"properties":{"a":`+rule+`}}`), nil)
		assert.ErrorContains(t, err, "/properties/a/", rule)
	}
}
