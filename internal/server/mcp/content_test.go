package mcp

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEmptyResourceKeepsItsText(t *testing.T) {
	t.Parallel()
	const blocks = `[{"type":"resource","resource":{"uri":"file:///a","text":""}},{"type":"resource","resource":{"uri":"b:","blob":""}}]`
	encoded, err := json.Marshal(&mcp.CallToolResult{Content: contentOf(blocks)})
	require.NoError(t, err)
	assert.JSONEq(t, `{"content":`+blocks+`}`, string(encoded))
}
