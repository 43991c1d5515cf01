package mcp

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/jsonyaml"
)

const (
	oldCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{}}}`
	newCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{},"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientInfo":{"name":"a","version":"1"},` +
		`"io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}}`
)

// echoTransport has one tool, which returns its request's _meta.
func echoTransport() *transport {
	s, info := &server{Options: Options{Logger: slog.New(slog.DiscardHandler)}}, &mcp.Implementation{Name: "hub", Version: "1"}
	echo := func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		content := []mcp.Content{&mcp.TextContent{Text: "<é>"}, &mcp.ImageContent{MIMEType: "image/png", Data: []byte{1}}}
		if r.Params.Meta["panic"] != nil {
			panic("broken")
		}
		return &mcp.CallToolResult{Content: content, StructuredContent: map[string]any{"meta": r.Params.Meta}}, nil
	}
	protocol := mcp.NewServer(info, nil)
	protocol.AddTool(&mcp.Tool{Name: "echo", InputSchema: map[string]string{"type": "object"}}, echo)
	protocol.AddReceivingMiddleware(s.handleErrors)
	noOtherTool := func(context.Context, string) mcp.ToolHandler { return nil }
	return s.newTransport(protocol, directCalls{map[string]mcp.ToolHandler{"echo": echo}, noOtherTool, s.handleErrors, info})
}

func callRequest(t testing.TB, revision, body string) (*http.Request, message) {
	t.Helper()
	m, err := parseMessage(jsonyaml.Value(body))
	require.NoError(t, err)
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(string(m.envelope)))
	r.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"echo"},
	}
	return r, m
}

func TestADirectCallIsAnsweredAsTheSDKWould(t *testing.T) {
	t.Parallel()
	via := echoTransport()
	compare := func(revision, body, header string) (direct bool) {
		r, m := callRequest(t, revision, body)
		if header != "" {
			r.Header.Set(header, "other")
		}
		got, want, name := httptest.NewRecorder(), httptest.NewRecorder(), fmt.Sprint(revision, " ", header, " ", body)
		if direct = via.direct.serve(got, r, m); direct {
			via.sdk.ServeHTTP(want, r)
			assert.Equal(t, want.Code, got.Code, name)
			assert.Equal(t, want.Header(), got.Header(), name)
			assert.JSONEq(t, want.Body.String(), got.Body.String(), name)
		}
		return direct
	}
	assert.True(t, compare("2025-11-25", oldCall, ""))
	assert.True(t, compare(sessionless, newCall, ""))

	edits := [][2]string{
		{"", ""}, {`"id":1`, `"id":"<a>"`}, {`"id":1`, `"id":""`}, {`"id":1,`, ""}, {`"id":1`, `"id":1,"error":{}`}, {"2.0", "1.0"},
		{"echo", "other"}, {`"arguments":{}`, `"arguments":7`}, {`"arguments":{}`, `"requestState":7`},
		{`{}}}`, `{},"_meta":7}}`}, {`{}}}`, `{},"_meta":null}}`}, {`{}}}`, `{},"_meta":{"progressToken":1}}}`},
		{`{}}}`, `{},"_meta":{"panic":1}}}`}, {`"_meta":{`, `"_meta":{"panic":1,`}, {`"_meta":{`, `"_meta":{"n":1e999,`},
		{"2026-07-28", "2025-11-25"}, {`"name":"a"`, `"name":7`}, {`{"name":"a","version":"1"}`, "null"}, {"clientInfo", "other"},
		{"clientCapabilities", "other"}, {`{"roots":{}}`, "null"}, {`{"roots":{}}`, `{"roots":7}`}, {`{"roots":{}}`, `{"sampling":[]}`},
	}
	for _, revision := range append([]string{"2020-01-01", sessionless, "2099-01-01"}, withHandshake...) {
		for _, call := range []string{oldCall, newCall} {
			for _, edit := range edits {
				compare(revision, strings.Replace(call, edit[0], edit[1], 1), "")
			}
			for _, header := range []string{"Content-Type", "Accept", "Last-Event-Id", "Mcp-Method", "Mcp-Name", "Mcp-Session-Id"} {
				compare(revision, call, header)
			}
		}
	}
}

func BenchmarkToolCall(b *testing.B) {
	via := echoTransport()
	for revision, call := range map[string]string{"2025-11-25": oldCall, sessionless: newCall} {
		b.Run("direct/"+revision, func(b *testing.B) {
			for b.Loop() {
				r, m := callRequest(b, revision, call)
				via.direct.serve(httptest.NewRecorder(), r, m)
			}
		})
		b.Run("sdk/"+revision, func(b *testing.B) {
			for b.Loop() {
				r, _ := callRequest(b, revision, call)
				via.sdk.ServeHTTP(httptest.NewRecorder(), r)
			}
		})
	}
}
