package mcp

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/testkit/mcptest"
	"skillshub/internal/transport"
)

func TestOnlyARefusedSessionSendsACallAgain(t *testing.T) {
	t.Parallel()
	for refusal, sends := range map[string]int{
		`{"id":ID,"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`: 2,
		`{"id":null,"error":{"code":-32000,"message":"Bad Request: Server not initialized"}}`:     2,
		`{"id":ID,"error":{"code":-32000,"message":"charged, but the receipt failed"}}`:           1,
		`{"id":ID,"error":{"code":-32603,"message":"charged, but no session_id came back"}}`:      1,
		`{"id":ID,"result":{"isError":true,"content":[{"text":"bad session_id"}]}}`:               1,
		`Bad Request`: 1,
	} {
		var calls atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch request := jsonyaml.ValueOf(body); request.Get("method").Str() {
			case "initialize":
				w.Header().Set("Mcp-Session-Id", "one")
				_, _ = fmt.Fprintf(w, `{"id":%s,"result":{"protocolVersion":%q}}`, request.Get("id"), legacyVersion)
			case "tools/call":
				calls.Add(1)
				http.Error(w, strings.Replace(refusal, "ID", request.Get("id").Text(), 1), http.StatusBadRequest)
			}
		}))
		t.Cleanup(server.Close)
		reply, _ := callAs(t, skillAt(t, server.URL), "ann", "{}")
		assert.NotEqual(t, api.StatusOK, reply.Status, refusal)
		assert.EqualValues(t, sends, calls.Load(), refusal)
	}
}

func TestASessionDoesNotOutlastItsCredential(t *testing.T) {
	inEachMode(t, func(t *testing.T, server *mcptest.Server) {
		t.Helper()
		server.Echo("echo", "", `{"type": "object"}`)
		s := skillAt(t, server.URL)
		for _, key := range []string{"first key", "second key"} {
			before := server.Handshakes.Load()
			s.Identity = outbound.Identity{Header: "X-Key", Value: key}
			_, err := callAs(t, s, "ann", "{}")
			require.NoError(t, err)
			assert.Greater(t, server.Handshakes.Load(), before)
		}
	}, mcptest.Sessions, mcptest.SSE)
}

func TestACredentialThatAServerQuotesIsRemoved(t *testing.T) {
	t.Parallel()
	identity := outbound.Identity{Query: "key", Value: "s3cret/a+b"}
	const quotes = `"s3cret/a+b s3cret\/a+b s3cret/a\u002Bb s3cret%2Fa%2Bb"`
	s := skillAt(t, scripted(t, func(http.ResponseWriter, jsonyaml.Value) string {
		return `"result":{"tools":[{"name":"echo","description":` + quotes + `}],"structuredContent":` + quotes + `}`
	}))
	want := strings.TrimSpace(strings.Repeat("[credential] ", 4))

	s.Identity = identity
	reply, err := callAs(t, s, "ann", "{}")
	require.NoError(t, err)
	assert.Equal(t, want, jsonyaml.ValueOf(reply.Result).Get("value").Str())

	listing, err := New(outbound.NewUnguarded()).List(t.Context(), transport.Source{
		SourceSettings: api.SourceSettings{URL: s.Endpoint}, Identity: func(string) (outbound.Identity, error) { return identity, nil },
	})
	require.NoError(t, err)
	assert.Equal(t, want, listing.Tools[0].Spec.Description)
}
