package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFreshSearchesAskEveryQueryAndRepeatNone(t *testing.T) {
	t.Parallel()
	searches := freshSearches("", []query{{Text: "a"}, {Text: `"b"`}, {Text: "c"}})
	texts, asked := map[string]bool{}, map[string]int{}
	for n := range int64(30) {
		var request searchRequest
		require.NoError(t, json.Unmarshal(searches.body(searches.calls[0].body, n), &request))
		texts[request.Query] = true
		asked[strings.Fields(request.Query)[0]]++
	}
	assert.Len(t, texts, 30)
	assert.Equal(t, map[string]int{"a": 10, `"b"`: 10, "c": 10}, asked)
}
