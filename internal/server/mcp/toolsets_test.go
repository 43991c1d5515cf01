package mcp_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/mcptest"
)

// connectToSet saves the toolset support/agent, and connects to it with the admin's token.
func connectToSet(t *testing.T, h *hubtest.Hub, settings api.ToolsetSettings) agent {
	t.Helper()
	set := hubtest.Decode[api.Toolset](h.Put("/v1/namespaces/support/toolsets/agent", settings).Want(http.StatusOK))
	session, err := dialAt(t, h.Caller, set.URL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t}
}

func (a agent) tools() map[string]*mcp.Tool {
	tools := map[string]*mcp.Tool{}
	for tool, err := range a.Tools(a.t.Context(), nil) {
		require.NoError(a.t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func (a agent) callTool(name, arguments string) (*mcp.CallToolResult, error) {
	return a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
}

func TestAToolsetsSkillsAreTypedTools(t *testing.T) {
	h := calltest.Start(t)
	order := calltest.Serve(t, h, calltest.Acting("shop/get_order"))
	h.PublishVersions("shop/outside", "1.0.0")
	h.PublishFiles("shop", guide("report"))
	h.PublishFiles("shop", guide("memo"))
	a := connectToSet(t, h, api.ToolsetSettings{Description: "Looks up orders.", Skills: []string{"shop/get_order", "shop/report"}})

	assert.Equal(t, "Looks up orders.", a.InitializeResult().Instructions)
	listed, err := a.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 1)
	assert.Equal(t, []any{"shop__get_order", 30_000, "private"}, []any{listed.Tools[0].Name, listed.TTLMs, listed.CacheScope})
	assert.Contains(t, listed.Tools[0].OutputSchema, "required")
	assert.Equal(t, []string{"skill://shop/report/SKILL.md"}, a.skillURIs())
	assert.Equal(t, a.skillURIs(), a.resourceURIs())

	assert.JSONEq(t, `{"text": "hi"}`, a.ok("shop__get_order", `{"text": "hi"}`))
	assert.JSONEq(t, `{"text": "hi"}`, connect(t, h.Caller).ok("shop__outside", `{"text": "hi"}`), "/mcp takes tool names too")
	invalid, err := a.callTool("shop__get_order", `{}`)
	require.NoError(t, err)
	assert.True(t, invalid.IsError)
	assert.Nil(t, invalid.StructuredContent, "a client would check it against the output schema")
	assert.Contains(t, invalid.Content[0].(*mcp.TextContent).Text, api.CodeInvalidParam)
	for _, name := range []string{"shop__outside", "shop__missing", "invoke_skill"} {
		_, err := a.callTool(name, `{"text": "hi"}`)
		require.ErrorContains(t, err, "unknown tool", name)
	}

	before := len(calltest.Invoked(order))
	for range 2 {
		params := &mcp.CallToolParams{Name: "shop__get_order", Arguments: map[string]any{"text": "once"}, Meta: mcp.Meta{"skillshub/request_id": "r1"}}
		result, err := a.CallTool(t.Context(), params)
		require.NoError(t, err)
		assert.Subset(t, result.Meta["skillshub/envelope"], map[string]any{"request_id": "r1"})
	}
	assert.Len(t, calltest.Invoked(order), before+1)
}

func TestATypedCallWaitsForItsTask(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("shop/export")).Play(func(w http.ResponseWriter, call hubtest.Call) {
		if call.Request.Method == http.MethodPost {
			calltest.Working("/jobs/1", 0.5)(w, call)
		} else {
			calltest.Done(w, call)
		}
	})
	assert.JSONEq(t, `{"text": "done"}`, connectToSet(t, h, api.ToolsetSettings{Skills: []string{"shop"}}).ok("shop__export", `{"text": "hi"}`))
}

func TestAnImportedToolKeepsItsBlocksAndPromisesNoShape(t *testing.T) {
	h := calltest.Start(t)
	upstream := mcptest.Start(t, mcptest.Stateless)
	image := &mcp.ImageContent{MIMEType: "image/png", Data: []byte("png")}
	upstream.Answer(mcp.Tool{Name: "draw"}, mcp.CallToolResult{Content: []mcp.Content{image}})
	count := json.RawMessage(`{"type": "object", "required": ["n"], "properties": {"n": {"type": "integer", "description": "How many"}}}`)
	upstream.Answer(mcp.Tool{Name: "count", OutputSchema: count}, mcp.CallToolResult{StructuredContent: map[string]any{"n": "many"}})
	upstream.Answer(mcp.Tool{Name: "say", OutputSchema: count}, mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "7"}}})
	h.Put("/v1/namespaces/art/sources/studio", api.SourceSettings{Type: "mcp", URL: upstream.URL}).Want(http.StatusOK)
	a := connectToSet(t, h, api.ToolsetSettings{Skills: []string{"art"}})

	loose := map[string]any{"type": "object", "properties": map[string]any{"n": map[string]any{"description": "How many"}}}
	assert.Equal(t, loose, a.tools()["art__count"].OutputSchema)
	drawn, err := a.callTool("art__draw", `{}`)
	require.NoError(t, err)
	assert.Equal(t, []mcp.Content{image}, drawn.Content)
	assert.Nil(t, drawn.StructuredContent)
	said, err := a.callTool("art__say", `{}`)
	require.NoError(t, err)
	blocks := []any{map[string]any{"type": "text", "text": "7"}}
	assert.Equal(t, map[string]any{"content": blocks}, said.StructuredContent, "its definition has an output schema")
}

func TestASearchingToolsetConfinesTheHubsTools(t *testing.T) {
	h := calltest.Start(t)
	h.PublishVersions("shop/get_order", "1.0.0")
	h.PublishVersions("shop/cancel_order", "1.0.0")
	a := connectToSet(t, h, api.ToolsetSettings{Skills: []string{"shop/get_order"}, Search: true})

	assert.Len(t, a.tools(), 4)
	assert.Len(t, decode[api.Discovery](t, a.ok("discover_skills", `{"q": "order"}`)).Results, 1)
	a.ok("get_skill", `{"skill": "shop__get_order"}`)
	for _, tool := range []string{"get_skill", "invoke_skill"} {
		a.refused(tool, `{"skill": "shop/cancel_order"}`, api.CodeNotFound)
		a.refused(tool, `{"name": "shop__cancel_order"}`, api.CodeNotFound)
	}
}
