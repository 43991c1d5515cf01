package exactjson_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api/internal/exactjson"
)

func TestANumberIsAFloatUnlessThatWouldChangeIt(t *testing.T) {
	t.Parallel()
	type embedded struct{ List []any }
	var got struct {
		embedded
		ByName map[string]struct{ Value any }
		Number json.Number
	}
	require.NoError(t, exactjson.Unmarshal([]byte(`{"Number": 1, "ByName": {"a": {"Value": {"b": 2}}},
		"List": [0, -1.50, 15E1, 0.1, 0.10000000000000001, null, 9007199254740993, 1.000000000000000001, 1e400, 1e-400]}`), &got))

	assert.Equal(t, []any{
		0.0, -1.5, 150.0, 0.1, 0.1, nil,
		json.Number("9007199254740993"), json.Number("1.000000000000000001"), json.Number("1e400"), json.Number("1e-400"),
	}, got.List)
	assert.Equal(t, map[string]any{"b": 2.0}, got.ByName["a"].Value)
	assert.Equal(t, json.Number("1"), got.Number)
	assert.Error(t, exactjson.Unmarshal([]byte(`{} {}`), &got))
}
