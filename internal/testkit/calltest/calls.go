package calltest

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// Hello is the body of a valid call.
const Hello = `{"params": {"text": "hello"}}`

// Numbered is Hello with a request_id.
func Numbered(id string) api.GatewayRequest {
	return api.GatewayRequest{RequestID: id, Params: json.RawMessage(`{"text":"hello"}`)}
}

// Post invokes a skill.
func Post(c *hubtest.Caller, id string, body any) *hubtest.Reply {
	return c.Post("/v1/skills/"+id+"/invoke", body)
}

// UseTool calls an MCP tool as the admin.
func UseTool(h *hubtest.Hub, tool, arguments string) []byte {
	agent := h.As(hubtest.AdminToken)
	agent.Header.Set("Content-Type", "application/json")
	agent.Header.Set("Accept", "application/json, text/event-stream")
	return agent.Post("/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "`+tool+`", "arguments": `+arguments+`}}`).Want(http.StatusOK).Body
}

// Background makes a request while the test goes on.
func Background(request func() *hubtest.Reply) <-chan *hubtest.Reply {
	reply := make(chan *hubtest.Reply, 1)
	go func() { reply <- request() }()
	return reply
}

// Expect requires an envelope with a status and a code, which is empty for a success.
func Expect(t *testing.T, reply *hubtest.Reply, status int, code api.Code) api.GatewayReply {
	t.Helper()
	envelope := hubtest.Decode[api.GatewayReply](reply.Want(status))
	require.Equal(t, "application/json", reply.Header.Get("Content-Type"))
	require.EqualValues(t, code, envelope.Code, "%s", reply.Body)
	return envelope
}

// Served requires a success.
func Served(t *testing.T, reply *hubtest.Reply) api.GatewayReply {
	t.Helper()
	return Expect(t, reply, http.StatusOK, "")
}

// Refused requires an error with a code, and the status that goes with it.
func Refused(t *testing.T, reply *hubtest.Reply, code api.Code) api.GatewayReply {
	t.Helper()
	return Expect(t, reply, code.Status(), code)
}

// TaskOf requires that a call became a task, and returns its id.
func TaskOf(t *testing.T, reply *hubtest.Reply) string {
	t.Helper()
	return Expect(t, reply, http.StatusAccepted, "").TaskID
}

// AwaitEnd polls the task at path until it ends.
func AwaitEnd(t *testing.T, c *hubtest.Caller, path string) (reply api.GatewayReply) {
	t.Helper()
	hubtest.Eventually(t, "the task ends", func() bool {
		reply = hubtest.Decode[api.GatewayReply](c.Get(path).Want(http.StatusOK))
		return reply.Status != api.StatusInProgress
	})
	return reply
}

// Watch opens a task's stream. next gives nil once it has closed.
func Watch(t *testing.T, c *hubtest.Caller, path string) (next func() *api.GatewayReply) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+path+"/events", nil)
	require.NoError(t, err)
	request.Header = c.Header
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, "text/event-stream", response.Header.Get("Content-Type"))
	lines := bufio.NewReader(response.Body)
	return func() (event *api.GatewayReply) {
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				require.ErrorIs(t, err, io.EOF)
				return nil
			}
			if data, found := strings.CutPrefix(line, "data: "); found {
				require.NoError(t, json.Unmarshal([]byte(data), &event))
				return event
			}
		}
	}
}

// Logged returns the request ids in the call log. Reading it writes the replica's journal.
func Logged(c *hubtest.Caller, query string) (ids []string) {
	for _, call := range hubtest.Items[api.Call](c, "/v1/calls?"+query) {
		ids = append(ids, call.RequestID)
	}
	return ids
}

// HealthOf returns a skill's health, with the replica's calls so far counted.
func HealthOf(h *hubtest.Hub, id string) api.Health {
	Logged(h.Caller, "limit=1")
	return h.Skill(id).Health
}

// Outcome is AwaitEnd for a task's id.
func Outcome(t *testing.T, c *hubtest.Caller, task string) api.GatewayReply {
	t.Helper()
	return AwaitEnd(t, c, "/v1/tasks/"+task)
}

// Decide approves or rejects a call, with the reason "as agreed".
func Decide(c *hubtest.Caller, task, decision string) *hubtest.Reply {
	return c.Post("/v1/approvals/"+task, api.Decision{Decision: decision, Reason: "as agreed"})
}
