//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

// toolCall is one call that every client makes.
type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	// want is a part of the blocks that the client hands to its model.
	want string
}

var toolCalls = []toolCall{
	{"shop__get_order", []byte(`{"id": "A7", "city": "zürich", "placed": "2030-03-01T12:00", "note": null, "price": 0.07}`), "T12:00"},
	{"shop__get_order", []byte(`{"id": "77"}`), string(api.CodeInvalidParam)},
	{"shop__refund", []byte(`{"text": "A7"}`), "refunds need a person"},
	{"tools__get_structured_content", []byte(`{"location": "Chicago"}`), "humidity"},
	{"tools__get_tiny_image", []byte(`{}`), "iVBORw0KGgo"},
	{"warehouse__shelf_124", []byte(`{"text": "on the second page"}`), "on the second page"},
}

// orderSchema has what validators disagree on. A client checks each result with its own, after the skill has acted.
const orderSchema = `{"type": "object", "required": ["id"], "properties": {
	"id": {"type": "string", "pattern": "(?i)^(?P<shelf>[a-z])\\d+$", "example": "A7"},
	"city": {"$ref": "#/$defs/word"},
	"placed": {"type": "string", "format": "date-time"},
	"note": {"type": "string", "nullable": true},
	"price": {"type": "number", "multipleOf": 0.01}
}, "$defs": {"word": {"type": "string", "pattern": "^\\p{L}+$"}}}`

// Each program in testdata/agents connects to TOOLSET_URL with TOKEN, and makes the CALLS.
// It prints {"tools": [name...], "results": [blocks...]}: for an agent, what its model was given.
func TestE2EAgentsListAndCallAToolset(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})
	url, token, tools := saveSupportToolset(t, hub)
	calls, err := json.Marshal(toolCalls)
	require.NoError(t, err)
	programs, err := filepath.Abs("testdata/agents")
	require.NoError(t, err)

	drive := func(t *testing.T, interpreter, program string, args ...string) {
		t.Helper()
		shell := NewShell(t, hub)
		shell.Env = append(shell.Env, "TOOLSET_URL="+url, "TOKEN="+token, "CALLS="+string(calls),
			"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false")
		var report struct {
			Tools   []string
			Results []json.RawMessage
		}
		printed := shell.Run(interpreter, append([]string{filepath.Join(programs, program)}, args...)...)
		require.NoError(t, json.Unmarshal([]byte(printed), &report), printed)
		assert.Equal(t, tools, report.Tools, program)
		require.Len(t, report.Results, len(toolCalls), printed)
		for i, call := range toolCalls {
			assert.Contains(t, string(report.Results[i]), call.want, "%s calls %s", program, call.Name)
		}
	}

	t.Run("TypeScript", func(t *testing.T) {
		t.Parallel()
		for _, negotiation := range []string{"legacy", "auto"} {
			drive(t, "node", "typescript.mjs", clientsFolder(), negotiation)
		}
	})
	t.Run("Python and OpenAI Agents", func(t *testing.T) {
		t.Parallel()
		python := pythonWith(t, "openai-agents==0.30.0", "mcp==2.4.1")
		drive(t, python, "official.py")
		drive(t, python, "openai_agent.py")
	})
	t.Run("LangChain", func(t *testing.T) {
		t.Parallel()
		drive(t, pythonWith(t, "langchain-mcp-adapters==0.3.2", "langchain==1.7.1", "mcp==1.30.0"), "langchain_agent.py")
	})
	t.Run("inspector", func(t *testing.T) {
		t.Parallel()
		shell := NewShell(t, hub)
		inspect := func(args ...string) Result {
			connect := []string{"--cli", url, "--transport", "http", "--header", "Authorization: Bearer " + token, "--method"}
			return shell.Try("mcp-inspector", append(connect, args...)...)
		}
		listed, err := json.Marshal(tools)
		require.NoError(t, err)
		assert.JSONEq(t, string(listed), gjson.Get(inspect("tools/list").Stdout, "tools.#.name").Raw)
		for _, call := range toolCalls {
			ended := inspect("tools/call", "--tool-name", call.Name, "--tool-args-json", string(call.Arguments))
			assert.Contains(t, gjson.Get(ended.Stdout, "content").Raw, call.want, "%s: %+v", call.Name, ended)
		}
	})
}

// saveSupportToolset returns the URL of a set that takes two pages, a token that is confined to it, and its tools' names.
func saveSupportToolset(t *testing.T, hub *hubproc.Hub) (url, token string, tools []string) {
	t.Helper()
	admin, endpoint := hub.Admin(), hubtest.NewEndpoint(t)
	publish := func(manifest hubtest.Draft) {
		_, err := admin.Publish(t.Context(), manifest.JSON(), api.PublishOptions{Endpoint: endpoint.URL})
		require.NoError(t, err)
	}
	order := json.RawMessage(orderSchema)
	publish(hubtest.Manifest("shop/get_order").With("input_schema", order).With("output_schema", order))
	publish(hubtest.Manifest("shop/refund"))
	publish(hubtest.Manifest("shop/outside"))
	importServer(t, hub, "tools", startEverything(t, "/mcp"))
	tools = []string{"shop__get_order", "shop__refund", "tools__get_structured_content", "tools__get_tiny_image"}
	members := append([]string{"warehouse"}, tools...)
	for i := range 125 {
		publish(hubtest.Manifest(fmt.Sprintf("warehouse/shelf_%03d", i)))
		tools = append(tools, fmt.Sprintf("warehouse__shelf_%03d", i))
	}
	_, err := admin.SetHook(t.Context(), "no-refunds", api.Hook{
		Event: api.EventBeforeCall, When: `skill.name == "refund"`, Action: api.Action{Type: api.ActionDeny, Message: "refunds need a person"},
	})
	require.NoError(t, err)

	settings, err := json.Marshal(api.ToolsetSettings{Skills: members})
	require.NoError(t, err)
	const path = "/v1/namespaces/support/toolsets/agent"
	put, err := http.NewRequestWithContext(t.Context(), http.MethodPut, hub.URL+path, bytes.NewReader(settings))
	require.NoError(t, err)
	put.Header.Set("Authorization", "Bearer "+hub.AdminToken)
	saved, err := http.DefaultClient.Do(put)
	require.NoError(t, err)
	require.NoError(t, saved.Body.Close())
	require.Equal(t, http.StatusOK, saved.StatusCode)

	request := api.TokenRequest{Name: "support", Scopes: []api.Scope{api.ScopeInvoke}, Toolset: "support/agent"}
	confined, err := admin.CreateToken(t.Context(), request)
	require.NoError(t, err)
	return hub.URL + "/mcp/support/agent", confined.Token, tools
}
