//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image/png"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/hubproc"
)

func TestE2ERealMCPServers(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})

	for namespace, path := range map[string]string{"streamable": "/mcp", "sse": "/sse"} {
		t.Run("everything, "+namespace, func(t *testing.T) {
			t.Parallel()
			tools := importServer(t, hub, namespace, startEverything(t, path))
			assert.Contains(t, string(tools.call("get_sum", `{"a": 2, "b": 3}`).Result), "is 5")
			assert.True(t, gjson.GetBytes(tools.call("get_structured_content", `{"location": "Chicago"}`).Result, "humidity").Exists())
			// Progress notices come before this answer.
			assert.Contains(t, string(tools.call("trigger_long_running_operation", `{"duration": 0.1, "steps": 2}`).Result), "completed")
			for _, replayed := range []bool{false, true} {
				reply, err := tools.Invoke(t.Context(), namespace, "get_tiny_image", "", api.GatewayRequest{RequestID: "once"})
				require.NoError(t, err)
				assert.Equal(t, replayed, reply.Replayed)
				requireImage(t, string(reply.Content))
			}

			// The server keeps this switch for each session.
			other := importedTools{client.New(hub.URL, tools.newToken()), t, namespace}
			assert.Contains(t, string(tools.call("toggle_subscriber_updates", "{}").Result), "Started")
			assert.Contains(t, string(other.call("toggle_subscriber_updates", "{}").Result), "Started")
			assert.Contains(t, string(tools.call("toggle_subscriber_updates", "{}").Result), "Stopped")
		})
	}

	t.Run("FastMCP", func(t *testing.T) {
		t.Parallel()
		tools := importServer(t, hub, "shop", startMCPServer(t, pythonWith(t, "fastmcp==4.2.11"), "testdata/fastmcp_server.py")+"/mcp")
		basket := `{"items": [{"name": "tea", "cents": 250}, {"name": "cake", "cents": 400}]}`
		assert.JSONEq(t, `{"result": 650}`, string(tools.call("total", basket).Result))
		assert.EqualValues(t, api.CodeInvalidParam, tools.call("total", `{"items": [{"name": "tea"}]}`).Code)
		refused := tools.call("refund", `{"order": "A7"}`)
		assert.EqualValues(t, api.CodeToolError, refused.Code)
		assert.Contains(t, refused.Message, "there is no order A7")
	})
}

func TestE2EAnMCPClientUsesAnImportedTool(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})
	upstream := startEverything(t, "/mcp")
	tools := importServer(t, hub, "tools", upstream)
	shell, token := NewShell(t, hub), tools.newToken()
	use := func(tool string, arguments ...string) string {
		return shell.Run("mcp-inspector", append([]string{
			"--cli", hub.URL + "/mcp", "--transport", "http", "--header", "Authorization: Bearer " + token,
			"--method", "tools/call", "--tool-name", tool, "--tool-arg",
		}, arguments...)...)
	}

	found := use("discover_skills", "q=show a tiny logo image", "limit=1")
	require.Equal(t, "get_tiny_image", gjson.Get(found, "structuredContent.results.0.name").Str, found)
	assert.NotContains(t, found, upstream)
	requireImage(t, gjson.Get(use("invoke_skill", "skill=tools/get_tiny_image"), "content").Raw)

	_, err := tools.SetHook(t.Context(), "ask", api.Hook{Event: api.EventBeforeCall, Action: api.Action{Type: api.ActionApprove}})
	require.NoError(t, err)
	stopped := use("invoke_skill", "skill=tools/get_tiny_image")
	assert.False(t, gjson.Get(stopped, `content.#(type=="image")`).Exists(), stopped)
	task := gjson.Get(stopped, "structuredContent.task_id").Str
	require.NotEmpty(t, task, stopped)

	_, err = tools.Decide(t.Context(), task, api.Decision{Decision: api.DecisionApprove})
	require.NoError(t, err)
	requireImage(t, gjson.Get(use("get_task", "task_id="+task, "wait_ms=15000"), "content").Raw)
}

// startEverything runs the reference server, in the mode that serves path, and returns its URL.
func startEverything(t *testing.T, path string) string {
	t.Helper()
	program := filepath.Join(clientsFolder(), "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")
	mode := map[string]string{"/mcp": "streamableHttp", "/sse": "sse"}[path]
	return startMCPServer(t, "node", "--import", "./testdata/loopback.mjs", program, mode) + path
}

// startMCPServer runs a server until t ends, and returns the origin that it prints.
func startMCPServer(t *testing.T, program string, args ...string) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), program, args...)
	server.Env, server.Stderr = []string{}, t.Output() // a tool may return its environment
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's end has killed it
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if bytes.HasPrefix(lines.Bytes(), []byte("http://127.0.0.1:")) {
			return lines.Text()
		}
	}
	require.FailNow(t, "the server did not start: make e2e installs it")
	return ""
}

// importedTools calls the skills of one namespace.
type importedTools struct {
	*client.Client
	t         *testing.T
	namespace string
}

// importServer requires that every tool is imported, and that a second sync changes nothing.
func importServer(t *testing.T, hub *hubproc.Hub, namespace, url string) importedTools {
	t.Helper()
	// One of these fetches a URL, and the other runs only as an MCP task.
	settings := api.SourceSettings{Type: "mcp", URL: url, Exclude: []string{"gzip-file-as-resource", "simulate-research-query"}}
	for _, action := range []string{api.SyncPublished, api.SyncUnchanged} {
		synced, err := hub.Admin().PutSource(t.Context(), namespace, "server", settings, false)
		require.NoError(t, err)
		require.NotEmpty(t, synced.Changes)
		for _, change := range synced.Changes {
			assert.Equal(t, action, change.Action, "%+v", change)
		}
	}
	return importedTools{hub.Admin(), t, namespace}
}

// call returns the gateway's reply, even if that is a refusal.
func (i importedTools) call(name, params string) *api.GatewayReply {
	i.t.Helper()
	reply, err := i.Invoke(i.t.Context(), i.namespace, name, "", api.GatewayRequest{Params: json.RawMessage(params)})
	require.NotNil(i.t, reply, "%s: %v", name, err)
	return reply
}

// newToken returns the token of another caller.
func (i importedTools) newToken() string {
	i.t.Helper()
	request := api.TokenRequest{Name: "agent", Scopes: []api.Scope{api.ScopeInvoke}, Namespaces: []string{i.namespace}}
	token, err := i.CreateToken(i.t.Context(), request)
	require.NoError(i.t, err)
	return token.Token
}

func requireImage(t *testing.T, blocks string) {
	t.Helper()
	block := gjson.Get(blocks, `#(type=="image")`)
	require.Equal(t, "image/png", block.Get("mimeType").Str, "%.2000s", blocks)
	data, err := base64.StdEncoding.DecodeString(block.Get("data").Str)
	require.NoError(t, err)
	_, err = png.DecodeConfig(bytes.NewReader(data))
	require.NoError(t, err)
}
