package schema

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnArrayIsCheckedOnlyUntilItsFaultsFillTheList(t *testing.T) {
	t.Parallel()
	value := []byte("[" + strings.Repeat("0,", 10*maxFaults) + "0]")
	for _, text := range []string{
		`{"type": "array", "items": {"type": "object"}}`,
		`{"type": "array", "prefixItems": [true], "items": {"type": "object"}}`,
		`{"$schema": "http://json-schema.org/draft-07/schema#", "type": "array", "items": {"type": "object"}}`,
	} {
		compiled, faults := Compile([]byte(text), "")
		require.Empty(t, faults)
		assert.Len(t, compiled.Validate(value, ""), maxFaults, text)

		decoded, _ := decode(value, "", maxValueDepth)
		var tree *jsonschema.ValidationError
		require.ErrorAs(t, compiled.root.Validate(decoded), &tree)
		assert.Len(t, leaves(tree, nil), maxFaults, text)
	}
}
