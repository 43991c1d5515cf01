//go:build chaos

package chaos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// dense is 3.8 MB of JSON that takes many times that to decode.
func dense(item string) string {
	return `{"text":"dense","rows":[` + strings.Repeat(item+",", 3_800_000/(len(item)+1)) + item + `]}`
}

// asAgent adds the headers that MCP requires.
type asAgent struct{ http.RoundTripper }

func (a asAgent) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	return a.RoundTripper.RoundTrip(r)
}

// useTool sends a tools/call. A tool's refusal to retry later counts as shed.
func (c caller) useTool(message []byte) answer {
	c.client = &http.Client{Timeout: c.client.Timeout, Transport: asAgent{c.client.Transport}}
	a := c.send(http.MethodPost, "/mcp", message)
	if a.ok() && bytes.Contains(a.body, []byte(`"code":"UNAVAILABLE"`)) {
		a.status, a.retryAfter = http.StatusServiceUnavailable, "1"
	} else if a.ok() && !bytes.Contains(a.body, []byte(`"structuredContent"`)) || bytes.Contains(a.body, []byte(`"isError":true`)) {
		a.status = http.StatusBadRequest
	}
	return a
}

func toolCall(tool, arguments, meta string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":%s}}`, tool, arguments, meta)
}

// denseCrowd is many copies of one request, sent at once.
type denseCrowd struct {
	name string
	// path is where the admin posts body, or "/mcp".
	path      string
	body      []byte
	anonymous bool
	// reply is the skill's result, if it is not the params.
	reply string
	// refusedWith is the status of a request that is faulty.
	refusedWith int
	// count requests must all be answered within mostMB. Ten times as many may be shed.
	count, mostMB int
}

func TestDenseJSON(t *testing.T) {
	const invoke = "/v1/skills/acme/rows/invoke"
	objects := dense(`{"a":0}`)
	for _, crowd := range []denseCrowd{
		{name: "params", path: invoke, body: []byte(`{"params":` + objects + `}`)},
		{name: "params over MCP", path: "/mcp", body: toolCall("invoke_skill", `{"skill":"acme/rows","params":`+objects+`}`, "{}")},
		{name: "context", path: invoke, body: []byte(`{"params":{"text":"a"},"context":` + objects + `}`)},
		{name: "replies", path: invoke, body: invocation("", "dense"), reply: objects},
		{name: "faults", path: invoke, body: []byte(`{"params":` + dense("0") + `}`), refusedWith: http.StatusBadRequest},
		{name: "events", path: "/v1/events/on_message", body: []byte(`{"context":` + objects + `}`)},
		{
			name: "_meta with no token", path: "/mcp", body: toolCall("discover_skills", `{"q":"quote"}`, objects), anonymous: true,
			refusedWith: http.StatusRequestEntityTooLarge, count: 4, mostMB: 250,
		},
	} {
		if crowd.count == 0 {
			crowd.count, crowd.mostMB = 10, 600
		}
		t.Run(crowd.name, crowd.run)
	}
}

func (crowd denseCrowd) run(t *testing.T) {
	s := besieged(t)
	rows := map[string]any{"type": "object", "required": []string{"text"}, "properties": map[string]any{
		"rows": map[string]any{"type": "array", "items": map[string]any{"type": "object"}},
	}}
	draft := hubtest.Manifest("acme/rows").With("idempotent", true).With("timeout_ms", 30_000).With("input_schema", rows)
	published := s.send(http.MethodPost, "/v1/skills?endpoint="+s.endpoint.URL, draft.JSON())
	require.True(t, published.ok(), published)
	s.endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		if crowd.reply != "" && bytes.Contains(call.Params, []byte("dense")) {
			call.Params = []byte(crowd.reply)
		}
		_, _ = fmt.Fprintf(w, `{"status":"ok","result":%s}`, call.Params)
	})
	stopNeighbour := s.startNeighbour()

	assert.Zero(t, crowd.send(s, crowd.count), "requests that were shed")
	peak := procStatus(s.hub.PID(), "VmHWM") << 10 / 1e6
	t.Logf("%d requests: %d MB", crowd.count, peak)
	require.Less(t, peak, crowd.mostMB)

	shed := crowd.send(s, 10*crowd.count)
	stopNeighbour()
	s.report("3.8 MB of dense JSON: "+crowd.name, 10*crowd.count, shed)
}

// send returns how many requests were shed.
func (crowd denseCrowd) send(s *siege, count int) int {
	// The last in the queue waits for all the others.
	from := caller{s.url, s.token, &http.Client{Timeout: 3 * hang, Transport: s.client.Transport}}
	if crowd.anonymous {
		from = from.anonymous()
	}
	var shed atomic.Int32
	var senders sync.WaitGroup
	for range count {
		senders.Go(func() {
			var a answer
			if crowd.path == "/mcp" {
				a = from.useTool(crowd.body)
			} else {
				a = from.send(http.MethodPost, crowd.path, crowd.body)
			}
			if a.shed() {
				shed.Add(1)
			} else if !a.ok() && (a.err != nil || a.status != crowd.refusedWith) {
				s.t.Errorf("neither answered nor shed: %s", a)
			}
		})
	}
	senders.Wait()
	return int(shed.Load())
}

// startNeighbour has another token search and call over REST and MCP. Its calls are large enough to need the budgets.
func (s *siege) startNeighbour() (stop func()) {
	created := s.send(http.MethodPost, "/v1/tokens", []byte(`{"name":"neighbour","scopes":["invoke"],"namespaces":["*"]}`))
	var token api.Token
	require.NoError(s.t, json.Unmarshal(created.body, &token), created)
	neighbour := caller{s.url, token.Token, s.client}
	params := `{"text":"a","rows":[` + strings.Repeat(`{"a":0},`, 20_000) + `{}]}`
	return repeat(s.t, 200*time.Millisecond, func(int) {
		for _, a := range []answer{
			neighbour.send(http.MethodPost, "/v1/skills/acme/rows/invoke", []byte(`{"params":`+params+`}`)),
			neighbour.useTool(toolCall("invoke_skill", `{"skill":"acme/rows","params":`+params+`}`, "{}")),
			neighbour.useTool(toolCall("discover_skills", `{"q":"quote"}`, "{}")),
		} {
			if s.asked.Add(1); !a.ok() && s.failed.Add(1) == 1 {
				s.t.Errorf("another caller's request failed: %s", a)
			}
		}
	})
}
