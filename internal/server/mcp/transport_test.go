package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`

// post sends a message as a client from before 2026-07-28 does, with no handshake.
func post(caller *hubtest.Caller, message string) *hubtest.Reply {
	caller.Header.Set("Content-Type", "application/json")
	caller.Header.Set("Accept", "application/json, text/event-stream")
	return caller.Post("/mcp", message)
}

func toolCall(tool, arguments string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "` + tool + `", "arguments": ` + arguments + `}}`
}

func TestOnlyBoundedValidJSONIsTaken(t *testing.T) {
	t.Parallel()
	caller := hubtest.Start(t).Anonymous()

	assert.JSONEq(t, `{"jsonrpc": "2.0", "id": 1, "result": {}}`, string(post(caller, "\ufeff"+ping).Want(http.StatusOK).Body))
	assert.Equal(t, "POST", caller.Get("/mcp").Want(http.StatusMethodNotAllowed).Header.Get("Allow"))

	for _, c := range []struct {
		message, says string
		status        int
		code          int64
	}{
		{`{"jsonrpc": "2.0", "id": 1, "method": "ping", "method": "tools/list"}`, "more than once", http.StatusBadRequest, jsonrpc.CodeInvalidRequest},
		{"{\n  'id': 1}", "line 2", http.StatusBadRequest, jsonrpc.CodeParseError},
		{toolCall("discover_skills", strings.Repeat("[", 1<<20)), "64", http.StatusBadRequest, jsonrpc.CodeParseError},
		{toolCall("discover_skills", `{"q": "`+strings.Repeat("a", 4<<20+64<<10)+`"}`), "4160 KiB", http.StatusRequestEntityTooLarge, jsonrpc.CodeInvalidRequest},
	} {
		refusal := hubtest.Decode[struct{ Error jsonrpc.Error }](post(caller, c.message).Want(c.status)).Error
		assert.Equal(t, c.code, refusal.Code)
		assert.Contains(t, refusal.Message, c.says)
	}
}

func TestWebPagesAreKeptOutAndProxiesLetIn(t *testing.T) {
	t.Parallel()
	plain := hubtest.Start(t)
	proxied := plain.Join(func(config *hub.Config) { config.PublicURL = "https://hub.example/" })

	// Every request goes to the test's own server: host only sets the header.
	for name, c := range map[string]struct {
		caller       *hubtest.Caller
		host, origin string
		status       int
	}{
		"no browser":                    {plain.Anonymous(), "", "", http.StatusOK},
		"localhost":                     {plain.Anonymous(), "LocalHost:8080", "", http.StatusOK},
		"an IPv6 address":               {plain.Anonymous(), "[::1]:8080", "", http.StatusOK},
		"the hub's own page":            {plain.Anonymous(), "", plain.URL, http.StatusOK},
		"another page":                  {plain.Caller, "", "https://other.example", http.StatusForbidden},
		"a rebound name":                {plain.Anonymous(), "other.example", "http://other.example", http.StatusForbidden},
		"a proxy, with a token":         {plain.Caller, "hub.example", "", http.StatusOK},
		"the public name":               {proxied.Anonymous(), "hub.example", "", http.StatusOK},
		"a proxy that rewrites Host":    {proxied.Anonymous(), "", "https://hub.example", http.StatusOK},
		"a rebound name behind a proxy": {proxied.Anonymous(), "other.example", "", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.caller.URL+"/mcp", strings.NewReader(ping))
		require.NoError(t, err)
		request.Host, request.Header = c.host, c.caller.Header.Clone()
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		request.Header.Set("Origin", c.origin)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, c.status, response.StatusCode, name)
	}
}
