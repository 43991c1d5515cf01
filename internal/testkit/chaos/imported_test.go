//go:build chaos

package chaos

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/mcptest"
)

// payees names the skill that each kind of recorded call goes to.
var payees = map[kind]string{paying: "pay", usingTool: "pay_tool", usingAPI: "pay_operation"}

const paymentsAPI = `
openapi: 3.0.3
paths:
  /payments/{text}:
    post:
      operationId: payOperation
      parameters: [{name: text, in: path, required: true, schema: {type: string}}]
`

// importPayees imports an MCP tool and an OpenAPI operation, which both call act with their text.
func (c caller) importPayees(t *testing.T, act func(text string)) {
	t.Helper()
	server := mcptest.Start(t, mcptest.Sessions)
	pay := func(_ context.Context, _ *mcp.CallToolRequest, in map[string]string) (*mcp.CallToolResult, map[string]string, error) {
		act(in["text"])
		return nil, in, nil
	}
	mcp.AddTool(server.Server, &mcp.Tool{Name: "payTool"}, pay)

	routes := http.NewServeMux()
	routes.HandleFunc("POST /payments/{text}", func(w http.ResponseWriter, r *http.Request) {
		act(r.PathValue("text"))
		w.WriteHeader(http.StatusNoContent)
	})
	service := httptest.NewServer(routes)
	t.Cleanup(service.Close)

	for _, settings := range []api.SourceSettings{{Type: "mcp", URL: server.URL}, {Type: "openapi", Document: paymentsAPI, BaseURL: service.URL}} {
		settings.TimeoutMS = int(hang.Milliseconds())
		a := c.sendJSON(http.MethodPut, "/v1/namespaces/acme/sources/"+settings.Type, settings)
		require.True(t, a.ok(), a)
		require.Contains(t, string(a.body), `"action":"published"`)
	}
}

func TestAReplicaKilledDuringASyncLosesNothing(t *testing.T) {
	const tools, source = 120, "/v1/namespaces/acme/sources/tools"
	server := mcptest.Start(t, mcptest.Stateless)
	describe := func(description string) {
		for i := range tools {
			server.Echo(fmt.Sprintf("tool_%03d", i), description, `{"type": "object"}`)
		}
	}
	d := startDatabase(t)
	victim, survivor := startReplica(t, d), startReplica(t, d)
	describe("Returns its text.")
	imported := victim.sendJSON(http.MethodPut, source, api.SourceSettings{Type: "mcp", URL: server.URL})
	require.True(t, imported.ok(), imported)

	// Locking the last skill stops the sync in its last batch, with the others committed.
	conn, err := pgx.Connect(t.Context(), d.URL())
	require.NoError(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	lock, err := conn.Begin(t.Context())
	require.NoError(t, err)
	locked, err := lock.Exec(t.Context(), "SELECT FROM skills WHERE key = $1 FOR UPDATE", fmt.Sprintf("acme/tool_%03d", tools-1))
	require.NoError(t, err)
	require.EqualValues(t, 1, locked.RowsAffected())

	describe("Gives its text back.")
	cut := make(chan answer, 1)
	go func() { cut <- victim.send(http.MethodPost, source+"/sync", nil) }()
	await(t, "the sync waits for the lock", func() (waits bool) {
		const query = "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))"
		require.NoError(t, lock.QueryRow(t.Context(), query).Scan(&waits))
		return waits
	})
	victim.hub.Kill()
	require.Error(t, (<-cut).err)
	require.NoError(t, lock.Rollback(t.Context()))
	served := survivor.invoke(fmt.Sprintf("tool_%03d", tools-1), "after", "still here")
	assert.True(t, served.ok(), served)

	resync := func() map[string]int {
		a := survivor.send(http.MethodPost, source+"/sync", nil)
		require.True(t, a.ok(), a)
		var synced api.Sync
		require.NoError(t, json.Unmarshal(a.body, &synced))
		return synced.Source.LastSync.Counts
	}
	counts := resync()
	assert.NotZero(t, counts[api.SyncUnchanged], "the batches before the kill stand")
	assert.NotZero(t, counts[api.SyncPublished], "the rest is made up")
	assert.Equal(t, map[string]int{api.SyncUnchanged: tools}, resync())

	hub := client.New(survivor.url, survivor.token)
	for i := range tools {
		var versions []string
		for version, err := range hub.Versions(t.Context(), "acme", fmt.Sprintf("tool_%03d", i)) {
			require.NoError(t, err)
			versions = append(versions, version.Version)
		}
		slices.Sort(versions)
		assert.Equal(t, []string{"1.0.0", "1.0.1"}, versions, "tool %d", i)
	}
}
