package source_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

var picture = bytes.Repeat([]byte{0xD7, 0x6D, 0xF8}, 40) // its base64 is all digits

func TestAnImageReachesAnMCPCallerAsAnImage(t *testing.T) {
	h, server := start(t)
	server.Answer(mcp.Tool{Name: "draw"}, mcp.CallToolResult{Content: []mcp.Content{
		&mcp.TextContent{Text: `{"ssn": "secret", "card": "4111111111111111"}`}, &mcp.ImageContent{MIMEType: "image/png", Data: picture},
	}})
	server.Answer(mcp.Tool{Name: "tell"}, mcp.CallToolResult{
		StructuredContent: map[string]any{"ssn": "secret"}, Content: []mcp.Content{&mcp.TextContent{Text: "The number is secret."}},
	})
	changes(h.Put(sourcePath, follow(server)))
	calltest.PutHook(h.Caller, "hide", calltest.After("", api.Action{Type: "redact", Fields: []string{"ssn"}, Patterns: []string{`\d{16}`}}))
	calltest.PutHook(h.Caller, "cache", calltest.Before("", api.Action{Type: "cache", TTL: api.Duration(hubtest.Day)}))

	for range 2 {
		raw := calltest.UseTool(h, "invoke_skill", `{"skill": "acme/draw"}`)
		assert.NotContains(t, string(raw), "secret")
		assert.NotContains(t, string(raw), "4111111111111111")
		var answer struct{ Result mcp.CallToolResult }
		require.NoError(t, json.Unmarshal(raw, &answer))
		require.Len(t, answer.Result.Content, 3, "%s", raw)
		assert.Equal(t, &mcp.ImageContent{MIMEType: "image/png", Data: picture}, answer.Result.Content[2])
	}
	assert.NotContains(t, string(calltest.Post(h.Caller, "acme/tell", params("{}")).Want(http.StatusOK).Body), "secret")
}

func TestAnnotationsCountOnlyIfTrusted(t *testing.T) {
	h, server := start(t)
	server.Answer(mcp.Tool{Name: "read", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, mcp.CallToolResult{})
	server.Answer(mcp.Tool{Name: "erase", Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)}}, mcp.CallToolResult{})
	settings := follow(server)
	changes(h.Put(sourcePath, settings))
	assert.NotContains(t, string(h.Skill("acme/read").Manifest), "idempotent")
	calltest.Served(t, calltest.Post(h.Caller, "acme/erase", params("{}")))

	settings.TrustAnnotations = true
	changes(h.Put(sourcePath, settings))
	assert.Contains(t, string(h.Skill("acme/read").Manifest), `"idempotent":true`)
	calltest.Post(h.Caller, "acme/erase", params("{}")).Want(http.StatusAccepted)
	calltest.Served(t, calltest.Post(h.Caller, "acme/ping", params("{}")))
}

func TestAHoldIsNoWayAroundApprovalOrAtMostOnce(t *testing.T) {
	h, server := start(t)
	offer := func(name string, hints mcp.ToolAnnotations) {
		server.Answer(mcp.Tool{Name: name, Annotations: &hints}, mcp.CallToolResult{})
	}
	offer("erase", mcp.ToolAnnotations{ReadOnlyHint: true})
	offer("add", mcp.ToolAnnotations{ReadOnlyHint: true})
	settings := follow(server)
	settings.TrustAnnotations, settings.Review = true, true
	changes(h.Put(sourcePath, settings))

	offer("erase", mcp.ToolAnnotations{DestructiveHint: new(true)})
	offer("add", mcp.ToolAnnotations{DestructiveHint: new(false)})
	require.Equal(t, []string{"acme/add held 1.1.0", "acme/erase held 1.1.0"}, resync(h))
	calltest.Post(h.Caller, "acme/erase", params("{}")).Want(http.StatusAccepted)
	calltest.Served(t, calltest.Post(h.Caller, "acme/add", calltest.Numbered("once")))
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/add", calltest.Numbered("once"))).Replayed)
}

func TestNoCallForAnOldMajorReachesTheChangedTool(t *testing.T) {
	h, server := start(t)
	settings, old := follow(server), params(`{"id":7}`)
	settings.Review = true
	changes(h.Put(sourcePath, settings))
	calltest.PutHook(h.Caller, "ask", calltest.Before(`params.id == 8`, api.Action{Type: api.ActionApprove}))
	parked := calltest.TaskOf(t, calltest.Post(h.Caller, pet, params(`{"id":8}`)))

	server.Echo("getPetById", "Finds a pet.", byName)
	require.Equal(t, []string{pet + " held 2.0.0"}, resync(h))
	assert.Empty(t, calltest.Refused(t, calltest.Post(h.Caller, pet, old), api.CodeUpstreamChanged).Errors, "held words are not shown")
	calltest.Decide(h.With(api.ScopeApprove, "*"), parked, api.DecisionApprove).Want(http.StatusOK)
	assert.EqualValues(t, api.CodeUpstreamChanged, calltest.Outcome(t, h.Caller, parked).Code)

	h.Delete("/v1/skills/" + pet + "/versions/2.0.0/hold").Want(http.StatusOK)
	h.Put("/v1/skills/"+pet+"/versions/2.0.0/yank", nil).Want(http.StatusOK)
	assert.NotEmpty(t, calltest.Refused(t, calltest.Post(h.Caller, pet, old), api.CodeUpstreamChanged).Errors)
}

func TestYankingAHeldMajorLetsNoCallThroughUntilTheToolGoesBack(t *testing.T) {
	h, server := start(t)
	settings, old := follow(server), params(`{"id":7}`)
	settings.Review = true
	changes(h.Put(sourcePath, settings))
	server.Echo("getPetById", "Finds a pet.", byName)
	require.Equal(t, []string{pet + " held 2.0.0"}, resync(h))
	h.Put("/v1/skills/"+pet+"/versions/2.0.0/yank", nil).Want(http.StatusOK)
	calltest.Refused(t, calltest.Post(h.Caller, pet, old), api.CodeUpstreamChanged)

	server.Echo("getPetById", "Finds a pet.", byID)
	assert.Empty(t, resync(h))
	calltest.Served(t, calltest.Post(h.Caller, pet, old))

	h.Delete("/v1/skills/" + pet + "/versions/2.0.0/yank").Want(http.StatusOK)
	server.Echo("getPetById", "Finds a pet.", byName)
	assert.Equal(t, []string{pet + " held 3.0.0"}, resync(h))
	calltest.Refused(t, calltest.Post(h.Caller, pet, old), api.CodeUpstreamChanged)
}

func TestACallToAYankedVersionIsWarnedThoughTheCurrentOneServesIt(t *testing.T) {
	h, server := start(t)
	changes(h.Put(sourcePath, follow(server)))
	server.Echo("getPetById", "Looks a pet up.", byID)
	resync(h)
	h.Put("/v1/skills/"+pet+"/versions/1.0.0/yank", nil).Want(http.StatusOK)
	reply := calltest.Served(t, h.Post("/v1/skills/"+pet+"/invoke?version=1.0.0", params(`{"id":7}`)))
	assert.Equal(t, "1.0.1", reply.ServedBy.Version)
	require.Len(t, reply.Warnings, 1)
	assert.Equal(t, api.WarningYanked, reply.Warnings[0].Code)
}

const statusAPI = `
openapi: 3.0.3
paths:
  /status/{code}:
    get:
      operationId: getStatus
      parameters: [{name: code, in: path, required: true, schema: {type: integer}}]
      responses:
        200: {content: {application/json: {schema: {type: object, properties: {auth: {type: integer}}}}}}
  /other: {get: {operationId: other}}
  /third: {get: {operationId: third}}
`

// serveStatus imports a service that answers with the status in its path, and quotes its credential.
func serveStatus(t *testing.T, h *hubtest.Hub) (url string, seen *atomic.Value) {
	t.Helper()
	seen = new(atomic.Value)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusInternalServerError
		_, _ = fmt.Sscanf(r.URL.Path, "/status/%d", &status)
		seen.Store(r.Header.Get("Authorization") + r.URL.RawQuery)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"auth":%q}`, seen.Load())
	}))
	t.Cleanup(service.Close)
	changes(h.Put(sourcePath, api.SourceSettings{Type: "openapi", Document: statusAPI, BaseURL: service.URL}))
	return service.URL, seen
}

func getStatus(h *hubtest.Hub, code int) *hubtest.Reply {
	return calltest.Post(h.Caller, "acme/get_status", params(`{"code":`+strconv.Itoa(code)+`}`))
}

func TestAServicesStatusBecomesARefusalOrAFailure(t *testing.T) {
	h, _ := start(t)
	_, seen := serveStatus(t, h)
	for range 12 {
		refused := calltest.Expect(t, getStatus(h, http.StatusNotFound), http.StatusUnprocessableEntity, api.CodeUpstreamRefused)
		assert.Equal(t, []any{http.StatusNotFound, `{"auth":""}`}, []any{refused.UpstreamStatus, refused.Message})
	}
	assert.Equal(t, "7", getStatus(h, http.StatusTooManyRequests).Want(http.StatusTooManyRequests).Header.Get("Retry-After"))
	assert.Contains(t, string(getStatus(h, http.StatusUnauthorized).Want(http.StatusBadGateway).Body), "credential")

	assert.JSONEq(t, `{"auth":""}`, string(calltest.Served(t, getStatus(h, http.StatusOK)).Result), "a drifted result is passed on")
	assert.Empty(t, seen.Load(), "the caller's token is not")
	hubtest.Eventually(t, "the owner sees the drift", func() bool { return len(hubtest.Decode[api.Source](h.Get(sourcePath)).Drift) == 1 })

	for range 5 {
		getStatus(h, http.StatusInternalServerError).Want(http.StatusBadGateway)
		calltest.Post(h.Caller, "acme/other", params("{}")).Want(http.StatusBadGateway)
	}
	calltest.Refused(t, calltest.Post(h.Caller, "acme/third", params("{}")), api.CodeCircuitOpen)
}

func TestQueryKeysAndOAuthTokensAreSentAndNeverShown(t *testing.T) {
	h, _ := start(t, hubtest.WithKeys(t, "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="))
	url, seen := serveStatus(t, h)
	const credentials = "/v1/namespaces/acme/credentials"
	h.Put(credentials, api.CredentialRequest{Origin: url, Query: "key", Value: "s3cret/value"}).Want(http.StatusOK)
	for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
		assert.NotContains(t, string(getStatus(h, status).Body), "s3cret")
		assert.Equal(t, "key=s3cret%2Fvalue", seen.Load())
	}

	var issued atomic.Int64
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		assert.Equal(t, []string{"hub", "s3cret", "client_credentials", "pets"}, []string{id, secret, r.FormValue("grant_type"), r.FormValue("scope")})
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"access_token":"access-token-%d","token_type":"Bearer","expires_in":3600}`, issued.Add(1))
	}))
	defer provider.Close()
	client := &api.OAuthClient{TokenURL: provider.URL, ClientID: "hub", ClientSecret: "s3cret", Scopes: []string{"pets"}}
	assert.NotContains(t, string(h.Put(credentials, api.CredentialRequest{Origin: url, OAuth: client}).Want(http.StatusOK).Body), "s3cret")
	for _, status := range []int{http.StatusOK, http.StatusUnauthorized} {
		assert.NotContains(t, string(getStatus(h, status).Body), "access-token")
		assert.Equal(t, "Bearer access-token-1", seen.Load())
	}
	getStatus(h, http.StatusOK)
	assert.Equal(t, "Bearer access-token-2", seen.Load(), "a refused token is replaced")
}
