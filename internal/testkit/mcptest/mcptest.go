// Package mcptest runs the official SDK's MCP server on loopback, in each of the ways that servers speak.
package mcptest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Mode is how a server speaks.
type Mode string

// The modes.
const (
	// Stateless is Streamable HTTP with no sessions, which answers in JSON.
	Stateless Mode = "stateless"
	// Sessions is Streamable HTTP as it was before 2026, which answers in event streams.
	Sessions Mode = "sessions"
	// SSE is the older HTTP+SSE.
	SSE Mode = "sse"
)

// Modes lists them all.
var Modes = []Mode{Stateless, Sessions, SSE}

// Server is a running server, whose tools may be changed at any time.
type Server struct {
	*mcp.Server
	URL string
	// Handshakes counts the requests that open a session, and Down makes every request fail.
	Handshakes atomic.Int64
	Down       atomic.Bool
}

// Start runs a server with no tools until t ends. It lists two tools to a page.
func Start(t testing.TB, mode Mode) *Server {
	t.Helper()
	s := &Server{Server: mcp.NewServer(&mcp.Implementation{Name: "tools", Version: "1"}, &mcp.ServerOptions{PageSize: 2, HasTools: true})}
	this := func(*http.Request) *mcp.Server { return s.Server }
	var handler http.Handler = mcp.NewSSEHandler(this, nil)
	if mode != SSE {
		handler = mcp.NewStreamableHTTPHandler(this, &mcp.StreamableHTTPOptions{Stateless: mode == Stateless, JSONResponse: mode == Stateless})
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		discovers := bytes.Contains(body, []byte(`"server/discover"`))
		if discovers && mode == Stateless || bytes.Contains(body, []byte(`"initialize"`)) {
			s.Handshakes.Add(1)
		}
		switch {
		case s.Down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case discovers && mode == Sessions:
			http.Error(w, "no session", http.StatusBadRequest)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	s.URL = listener.URL + "/mcp"
	return s
}

// Echo adds or replaces a tool that returns its arguments.
func (s *Server) Echo(name, description, inputSchema string) {
	tool := &mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(inputSchema)}
	s.AddTool(tool, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.Params.Arguments
		return &mcp.CallToolResult{StructuredContent: arguments, Content: []mcp.Content{&mcp.TextContent{Text: string(arguments)}}}, nil
	})
}

// Answer adds or replaces a tool that takes any arguments, and always gives one result.
func (s *Server) Answer(tool mcp.Tool, result mcp.CallToolResult) {
	tool.InputSchema = json.RawMessage(`{"type": "object"}`)
	s.AddTool(&tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(result), nil })
}
