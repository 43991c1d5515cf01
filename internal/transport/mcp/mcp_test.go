package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/imported"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/testkit/mcptest"
	"skillshub/internal/testkit/transporttest"
	"skillshub/internal/transport"
)

func skillAt(t *testing.T, url string) transporttest.Skill {
	t.Helper()
	via, m := New(outbound.NewUnguarded()), transporttest.Manifest(t, "")
	t.Cleanup(via.Close)
	m.Upstream.Name = "echo"
	return transporttest.Skill{Transport: via, Target: transport.Target{Manifest: m, Endpoint: url}}
}

func callAs(t *testing.T, s transporttest.Skill, caller, params string) (transport.Reply, error) {
	t.Helper()
	return s.Invoke(t.Context(), s.Target, transport.Call{Request: api.InvokeRequest{Params: []byte(params)}, Caller: caller, Timeout: time.Minute})
}

func inEachMode(t *testing.T, test func(*testing.T, *mcptest.Server), modes ...mcptest.Mode) {
	t.Helper()
	t.Parallel()
	for _, mode := range modes {
		t.Run(string(mode), func(t *testing.T) {
			t.Parallel()
			test(t, mcptest.Start(t, mode))
		})
	}
}

func TestTransportSuite(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		sdk.AddTool(server.Server, &sdk.Tool{Name: "echo"}, func(ctx context.Context, _ *sdk.CallToolRequest, in map[string]string) (*sdk.CallToolResult, map[string]string, error) {
			switch in["text"] {
			case transporttest.Refuse:
				return nil, nil, errors.New("no thanks")
			case transporttest.Hang:
				select {
				case <-ctx.Done():
				case <-t.Context().Done():
				}
			}
			return nil, in, nil
		})
		down := httptest.NewServer(nil)
		down.Close()
		transporttest.Suite{Up: skillAt(t, server.URL), Down: skillAt(t, down.URL), Code: api.CodeToolError}.Run(t)
	}, mcptest.Modes...)
}

func TestCallsShareAHandshakeAndKeepTheirDigits(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		server.Echo("echo", "", `{"type": "object"}`)
		s, after := skillAt(t, server.URL), int64(0)
		for range 3 {
			reply, err := callAs(t, s, "ann", `{"n":12345678901234567890123}`)
			require.NoError(t, err)
			assert.Equal(t, `{"n":12345678901234567890123}`, string(reply.Result)) // JSONEq would round
			if after == 0 {
				after = server.Handshakes.Load()
			}
		}
		assert.Equal(t, after, server.Handshakes.Load())
	}, mcptest.Modes...)
}

func TestEachCallerHasASessionWhichIsReplacedWhenItEnds(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		sdk.AddTool(server.Server, &sdk.Tool{Name: "echo"}, func(_ context.Context, r *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, map[string]string, error) {
			return nil, map[string]string{"session": fmt.Sprintf("%p", r.Session)}, nil
		})
		s := skillAt(t, server.URL)
		sessionOf := func(caller string) string {
			reply, err := callAs(t, s, caller, "{}")
			require.NoError(t, err)
			return string(reply.Result)
		}
		first := sessionOf("ann")
		assert.NotEqual(t, first, sessionOf("bob"))
		assert.Equal(t, first, sessionOf("ann"))

		var ended []*sdk.ServerSession // kept, so that no new session gets one's address
		for session := range server.Sessions() {
			ended = append(ended, session)
			require.NoError(t, session.Close())
		}
		time.Sleep(100 * time.Millisecond) // for an event stream to end
		assert.NotEqual(t, first, sessionOf("ann"))
		assert.Len(t, ended, 2)
	}, mcptest.Sessions, mcptest.SSE)
}

func TestArgumentsAreMirroredInHeaders(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		const schema = `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`
		server.Echo("echo", "", schema)
		s := skillAt(t, server.URL)
		s.Manifest.InputSchema = []byte(schema)
		// The SDK refuses a call whose header is missing, or differs from its argument.
		for _, params := range []string{`{"region":"eu"}`, `{"region":"华东\r\nX-Evil: 1"}`} {
			reply, err := callAs(t, s, "", params)
			require.NoError(t, err)
			assert.JSONEq(t, params, string(reply.Result))
		}
	}, mcptest.Stateless)
}

// scripted answers the handshake as a modern server, and each other request with what answer writes after the id.
func scripted(t *testing.T, answer func(w http.ResponseWriter, params jsonyaml.Value) string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, rest := jsonyaml.ValueOf(body), `"result":{"supportedVersions":["2026-07-28"]}`
		if request.Get("method").Str() != "server/discover" {
			rest = answer(w, request.Get("params"))
		}
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id"), rest)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAnswersBecomeReplies(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]string{
		`"result":{"content":[{"type":"text","text":"hi"}]}`:                `{"content":[{"type":"text","text":"hi"}]}`,
		`"result":{"content":[],"structuredContent":[1]}`:                   `{"value":[1]}`,
		`"result":{"isError":true,"content":[{"type":"text","text":"no"}]}`: "TOOL_ERROR no",
		`"result":{"isError":true,"structuredContent":{"error":"quota"}}`:   `TOOL_ERROR {"error":"quota"}`,
		`"result":{"isError":true,"structuredContent":null}`:                "TOOL_ERROR the tool failed",
		`"error":{"code":-32602,"message":"bad date"}`:                      "TOOL_ERROR bad date",
		`"result":{"resultType":"input_required"}`:                          "INPUT_REQUIRED",
		`"error":{"code":-32602,"message":"Unknown tool: echo"}`:            "failed",
		`"error":{"code":-32603,"message":"boom"}`:                          "failed",
		`"result":7`: "failed",
		`"result":{"content":"` + strings.Repeat("x", 5<<20) + `"}`: "failed: the reply is over",
	} {
		var calls atomic.Int64
		reply, err := callAs(t, skillAt(t, scripted(t, func(http.ResponseWriter, jsonyaml.Value) string {
			calls.Add(1)
			return answer
		})), "", "{}")
		got := strings.TrimSpace(string(reply.Result) + reply.Code + " " + reply.Message)
		if failure, failed := errors.AsType[*outbound.Failure](err); failed {
			got = "failed: " + failure.Message
			assert.True(t, failure.Sent, want)
		}
		assert.True(t, strings.HasPrefix(got, want), "got %.200s, want %s", got, want)
		assert.EqualValues(t, 1, calls.Load(), want)
	}
}

func list(t *testing.T, url string) (imported.Listing, error) {
	t.Helper()
	none := func(string) (outbound.Identity, error) { return outbound.Identity{}, nil }
	return New(outbound.NewUnguarded()).List(t.Context(), transport.Source{SourceSettings: api.SourceSettings{URL: url}, Identity: none})
}

func TestListingFollowsCursorsWithinBounds(t *testing.T) {
	t.Parallel()
	pages := func(next func(cursor jsonyaml.Value) string) (imported.Listing, error) {
		return list(t, scripted(t, func(_ http.ResponseWriter, params jsonyaml.Value) string { return next(params.Get("cursor")) }))
	}
	const one, other = `"result":{"tools":[{"name":"a"}]`, `"result":{"tools":[{"name":"b"}]`
	second := func(answer string) func(jsonyaml.Value) string {
		return func(cursor jsonyaml.Value) string {
			if cursor.Exists() {
				return answer
			}
			return one + `,"nextCursor":""}`
		}
	}
	listing, err := pages(second(other + "}"))
	require.NoError(t, err)
	assert.Len(t, listing.Tools, 2, "an empty cursor is a cursor")
	assert.Empty(t, listing.Incomplete)

	listing, err = pages(second(`"error":{"code":-32603,"message":"boom"}`))
	require.NoError(t, err)
	assert.Len(t, listing.Tools, 1)
	assert.Contains(t, listing.Incomplete, "page 2")

	listing, err = pages(second(one + `,"nextCursor":""}`))
	require.NoError(t, err)
	assert.Len(t, listing.Tools, 1, "an empty cursor that leads to nothing new is the end")
	assert.Empty(t, listing.Incomplete)

	_, err = pages(second(other + `,"nextCursor":""}`))
	require.ErrorContains(t, err, "does not end")
	_, err = pages(func(cursor jsonyaml.Value) string {
		next, _ := json.Marshal(fmt.Sprint(cursor.Str(), "x"))
		return one + `,"nextCursor":` + string(next) + "}"
	})
	require.ErrorContains(t, err, "does not end")
}

func TestAnEventStreamCannotSendMessagesElsewhere(t *testing.T) {
	t.Parallel()
	var reached atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere.URL)
	}))
	defer server.Close()
	_, err := list(t, server.URL)
	require.Error(t, err)
	assert.False(t, reached.Load())
}

func TestARedirectIsNamedOnlyToThePublisher(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://me:hunter2@"+r.Host+"/mcp/?key=hunter2", http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	_, err := list(t, server.URL+"/mcp")
	require.ErrorContains(t, err, "it redirects to "+server.URL+"/mcp/")
	assert.NotContains(t, err.Error(), "hunter2")

	_, err = callAs(t, skillAt(t, server.URL+"/mcp"), "ann", "{}")
	require.ErrorContains(t, err, "HTTP 307")
	assert.NotContains(t, err.Error(), server.URL)
}
