package mcp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/testkit/mcptest"
)

// withBrokenFirstSession gives the first session's calls and pings to broken, and counts the calls of all sessions.
func withBrokenFirstSession(t *testing.T, broken http.HandlerFunc) (url string, calls *atomic.Int64) {
	t.Helper()
	var sessions atomic.Int64
	calls = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent := parseMessage(body)
		if sent.method.Str() == "tools/call" {
			calls.Add(1)
		}
		if sent.method.Str() == "initialize" {
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(sessions.Add(1)))
		}
		if sent.isRequest() && r.Header.Get("Mcp-Session-Id") == "1" {
			broken(w, r)
		} else if sent.isRequest() {
			_, _ = fmt.Fprintf(w, `{"id":%s,"result":{"protocolVersion":%q}}`, sent.id, legacyVersion)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, calls
}

func openSession(t *testing.T, url string) *session {
	t.Helper()
	s, err := connect(t.Context(), outbound.NewUnguarded(), url, toolCall(time.Minute))
	require.NoError(t, err)
	t.Cleanup(s.close)
	return s
}

func toolCall(timeout time.Duration) request {
	return request{method: "tools/call", params: `"name":"echo","arguments":{}`, deadline: time.Now().Add(timeout), limit: handshakeBytes}
}

func TestAStreamWithNoAnswerEndsItsSession(t *testing.T) {
	t.Parallel()
	for _, cut := range []bool{false, true} {
		url, calls := withBrokenFirstSession(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			if w.(http.Flusher).Flush(); cut {
				panic(http.ErrAbortHandler)
			}
		})
		s := skillAt(t, url)
		_, err := callAs(t, s, "ann", "{}")
		require.ErrorContains(t, err, "closed the connection")
		assert.EqualValues(t, 1, calls.Load())
		reply, err := callAs(t, s, "ann", "{}")
		require.NoError(t, err)
		assert.Equal(t, api.StatusOK, reply.Status)
	}
}

func TestAHungSessionEndsAfterATimeout(t *testing.T) {
	t.Parallel()
	url, calls := withBrokenFirstSession(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := openSession(t, url)
	_, err := s.call(t.Context(), toolCall(50*time.Millisecond))
	require.True(t, failedFor(err, api.ReasonTimeout), err)
	require.Eventually(t, s.ended.Load, time.Minute, 10*time.Millisecond)
	assert.LessOrEqual(t, calls.Load(), int64(1))
}

func TestAPingCostsNoCallInFlight(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		var silent atomic.Bool
		started, finish := make(chan struct{}), make(chan struct{})
		server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
				if method == "tools/call" {
					close(started)
				}
				if method == "tools/call" || method == "ping" && silent.Load() {
					<-finish
				}
				return next(ctx, method, r)
			}
		})
		server.Echo("echo", "", `{"type": "object"}`)
		s, answered := openSession(t, server.URL), make(chan jsonyaml.Value)
		go func() {
			answer, _ := s.call(t.Context(), toolCall(time.Minute))
			answered <- answer.result
		}()
		<-started

		s.retireIfSilent(outbound.Identity{}, time.Minute)
		assert.False(t, s.ended.Load(), "it answered the ping")
		silent.Store(true)
		s.retireIfSilent(outbound.Identity{}, time.Millisecond)
		assert.True(t, s.ended.Load())
		close(finish)
		assert.True(t, (<-answered).IsObject())
	}, mcptest.Sessions, mcptest.SSE)
}
