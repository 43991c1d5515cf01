package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFields(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []Field{
		{Pointer: "/properties/z", Name: "z", Description: "Rows", Required: true, HasExample: true},
		{Pointer: "/properties/z/items/properties/a~1b", Name: "a/b", Depth: 1, Enum: []string{"x", "2"}},
		{Pointer: "/$defs/t/properties/next", Name: "next", Depth: 1, Deprecated: true},
	}, Fields([]byte(`{"properties":{"z":{"description":"Rows","examples":[[]],
		"items":{"properties":{"a/b":{"anyOf":[{"enum":["x",2]},{"$ref":"#/$defs/t"}]}}}}},"required":["z"],
		"$defs":{"t":{"properties":{"next":{"$ref":"#/$defs/t","deprecated":true}}}}}`)))
	assert.Empty(t, Fields([]byte(`{"properties":{"a":`)))
}
