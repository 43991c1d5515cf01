package api_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestListReadsAnArrayOrCommas(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]api.List{
		`["a","b"]`: {"a", "b"}, `" a, b,,"`: {"a", "b"}, `[]`: {}, `""`: {}, `null`: nil,
	} {
		var got api.List
		require.NoError(t, json.Unmarshal([]byte(text), &got), text)
		assert.Equal(t, want, got, text)
	}
	assert.Error(t, json.Unmarshal([]byte(`[1]`), new(api.List)))
	assert.Equal(t, api.List{"a", "b", "c"}, api.SplitList("a,b", "c"))
}

func TestGrantingNoPermissionsDiffersFromSettingNoBound(t *testing.T) {
	t.Parallel()
	text, err := json.Marshal([]api.DiscoverRequest{{}, {Permissions: api.SplitList()}})
	require.NoError(t, err)
	assert.JSONEq(t, `[{}, {"permissions": []}]`, string(text))
}
