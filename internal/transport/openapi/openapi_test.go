package openapi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/testkit/transporttest"
	"skillshub/internal/transport"
	"skillshub/internal/transport/openapi"
)

const credential = "not-a-real-key"

var identity = outbound.Identity{Header: "X-Key", Value: credential}

func newTransport(t *testing.T) *openapi.Transport {
	t.Helper()
	client := outbound.New(outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}))
	t.Cleanup(client.Close)
	return openapi.New(client)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func skillAt(t *testing.T, url string) transporttest.Skill {
	t.Helper()
	m := transporttest.Manifest(t, "")
	m.Upstream.Operation = &api.Operation{
		Method: http.MethodPost, Path: "/echo/{text}", Parameters: []api.Parameter{{Key: "text", Name: "text", In: "path"}},
	}
	return transporttest.Skill{Transport: newTransport(t), Target: transport.Target{Manifest: m, Endpoint: url, Identity: identity}}
}

func TestTransportSuite(t *testing.T) {
	up := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch text := strings.TrimPrefix(r.URL.Path, "/echo/"); text {
		case transporttest.Refuse:
			w.WriteHeader(http.StatusConflict)
		case transporttest.Hang:
			<-r.Context().Done()
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(map[string]string{"text": text})
		}
	})
	down := httptest.NewServer(nil)
	down.Close()
	transporttest.Suite{Up: skillAt(t, up), Down: skillAt(t, down.URL), Code: api.CodeUpstreamRefused}.Run(t)
}

// callAnswered calls a service that gives one answer.
func callAnswered(t *testing.T, status int, contentType, body string) (transport.Reply, error) {
	t.Helper()
	skill := skillAt(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	call := transport.Call{Request: api.InvokeRequest{Params: json.RawMessage(`{"text":"a"}`)}, Timeout: time.Minute}
	return skill.Invoke(t.Context(), skill.Target, call)
}

func TestEveryKindOfBodyBecomesAnObject(t *testing.T) {
	for _, c := range []struct{ contentType, body, result, content string }{
		{"application/vnd.pet+json", `{"id": 9007199254740993}`, `{"id":9007199254740993}`, ""},
		{"application/json", `[1]`, `{"value":[1]}`, ""},
		{"application/json", `oops`, `{"text":"oops"}`, ""},
		{"application/json", ``, `{}`, ""},
		{"text/plain; charset=iso-8859-1", "caf\xe9", `{"text":"café"}`, ""},
		{"text/plain", "key=" + credential, `{"text":"key=[credential]"}`, ""},
		{"image/png", "\x00\x01", `{"content_type":"image/png","size":2}`, `[{"data":"AAE=","mimeType":"image/png","type":"image"}]`},
	} {
		reply, err := callAnswered(t, http.StatusOK, c.contentType, c.body)
		require.NoError(t, err)
		assert.Equal(t, c.result, string(reply.Result))
		assert.Equal(t, c.content, string(reply.Content))
	}
}

func TestARefusalQuotesTheStartOfItsBody(t *testing.T) {
	reply, err := callAnswered(t, http.StatusNotFound, "text/plain", credential+strings.Repeat("a", 10_000))
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, reply.UpstreamStatus)
	assert.Len(t, reply.Message, 4096)
	assert.NotContains(t, reply.Message, credential)
}

func TestStatusesThatAreTheCallersOwnDoing(t *testing.T) {
	reply, err := callAnswered(t, http.StatusTooManyRequests, "", "")
	require.NoError(t, err)
	assert.Equal(t, 7*time.Second, reply.RetryAfter)

	reply, err = callAnswered(t, http.StatusNotModified, "", "")
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotModified, reply.UpstreamStatus)
}

func TestStatusesThatAreFailures(t *testing.T) {
	for status, reason := range map[int]string{
		http.StatusFound: api.ReasonNotProtocol, http.StatusBadGateway: api.ReasonNotProtocol,
		http.StatusUnauthorized: api.ReasonUnauthorized, http.StatusForbidden: api.ReasonUnauthorized,
	} {
		_, err := callAnswered(t, status, "", "")
		failure, ok := errors.AsType[*outbound.Failure](err)
		require.True(t, ok, status)
		assert.Equal(t, reason, failure.Reason)
	}
}

// sourceAt has a credential for the document's own origin only.
func sourceAt(origin, path string) transport.Source {
	return transport.Source{SourceSettings: api.SourceSettings{URL: origin + path}, Identity: func(url string) (outbound.Identity, error) {
		if strings.HasPrefix(url, origin+"/") {
			return identity, nil
		}
		return outbound.Identity{}, nil
	}}
}

func TestADocumentMayBeSplitAcrossFilesAndServers(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("X-Key"))
		_, _ = io.WriteString(w, `Limit: {type: integer}`)
	})
	files := map[string]string{
		"/v2/main.yaml":      "openapi: 3.0.0\npaths: {/pets: {get: {$ref: pets/list.yaml}, put: {$ref: gone.yaml}}}",
		"/v2/pets/list.yaml": `{"operationId": "listPets", "parameters": [{"$ref": "../shared.yaml#/limit"}]}`,
		"/v2/shared.yaml":    fmt.Sprintf(`limit: {name: limit, in: query, schema: {$ref: "%s/types.yaml#/Limit"}}`, other),
	}
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, credential, r.Header.Get("X-Key"))
		switch {
		case r.URL.Path == "/latest":
			http.Redirect(w, r, "/v2/main.yaml", http.StatusFound)
		case files[r.URL.Path] == "":
			http.NotFound(w, r)
		default:
			_, _ = io.WriteString(w, files[r.URL.Path])
		}
	})

	listing, err := newTransport(t).List(t.Context(), sourceAt(origin, "/latest"))
	require.NoError(t, err)
	require.Len(t, listing.Tools, 2)
	assert.Equal(t, "listPets", listing.Tools[0].Name)
	assert.Contains(t, string(listing.Tools[0].Spec.InputSchema), `"limit":{"type":"integer"}`)
	assert.Contains(t, listing.Tools[1].Unusable, "HTTP 404")
	assert.NotEmpty(t, listing.Incomplete, "a missing file must not deprecate its skills")
}

func TestAReferencePassesTheAddressGuard(t *testing.T) {
	forbidden := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the reference was fetched") })
	client := outbound.New(outbound.NewGuard(nil))
	defer client.Close()
	source := sourceAt(forbidden, "")
	source.SourceSettings = api.SourceSettings{Document: "openapi: 3.0.0\npaths: {/a: {$ref: '" + forbidden + "/a'}}"}

	listing, err := openapi.New(client).List(t.Context(), source)
	require.NoError(t, err)
	assert.Contains(t, listing.Tools[0].Unusable, "--endpoint-allow")
}
