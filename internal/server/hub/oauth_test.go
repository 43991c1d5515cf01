package hub_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

const mcpGrants = `mcp_scopes: [openid, tools], grants: [
	{name: callers, when: {sub: ann}, scopes: [invoke], namespaces: acme},
	{name: readers, when: {sub: bob}, scopes: [read], namespaces: acme}]`

var listTools = rpc("tools/list", "{}")

func postMCP(h *hubtest.Hub, token, path, message string) *hubtest.Reply {
	caller := h.As(token)
	caller.Header.Set("Content-Type", "application/json")
	caller.Header.Set("Accept", "application/json, text/event-stream")
	caller.Header.Set("X-Request-Id", "same") // so that replies can be compared whole
	return caller.Post(path, message)
}

// withToolsets starts a hub with a private set, acme/tools, and a public one, open/tools.
func withToolsets(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	h := hubtest.Start(t, options...)
	h.Put("/v1/namespaces/acme", map[string]any{"visibility": api.Private}).Want(http.StatusOK)
	for _, namespace := range []string{"acme", "open"} {
		h.PublishVersions(namespace+"/get_rate", "1.0.0")
		h.Put("/v1/namespaces/"+namespace+"/toolsets/tools", api.ToolsetSettings{Skills: []string{namespace}}).Want(http.StatusOK)
	}
	h.Anonymous().Get("/v1/skills/acme/get_rate").Refused(api.CodeNotFound)
	return h
}

func TestMCPTellsAClientWhereToSignIn(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	h := withToolsets(t, trusting(issuer, mcpGrants))
	expired := issuer.Token("ann", oidctest.Claims{"exp": 1})
	const invalid, insufficient = `error="invalid_token", `, `error="insufficient_scope", `
	for _, row := range []struct {
		token, path, message string
		status               int
		reason               string
	}{
		{"", "/mcp", tool("invoke_skill", `{"skill": "open/get_rate"}`), http.StatusUnauthorized, ""},
		{"", "/mcp", tool("get_task", `{"task_id": "1"}`), http.StatusUnauthorized, ""},
		{"", "/mcp", typedCall, http.StatusUnauthorized, ""},
		{"", "/mcp/acme/tools", listTools, http.StatusUnauthorized, ""},
		{"", "/mcp/open/tools", listTools, http.StatusUnauthorized, ""},
		{"", "/mcp/a%22%0D%0A/%3Cb%3E", listTools, http.StatusUnauthorized, ""},
		{expired, "/mcp", listTools, http.StatusUnauthorized, invalid},
		{issuer.Token("bob", nil), "/mcp/acme/tools", typedCall, http.StatusForbidden, insufficient},
		{issuer.Token("has-no-grant", nil), "/mcp", listTools, http.StatusForbidden, insufficient},
	} {
		refusal := postMCP(h, row.token, row.path, row.message).Want(row.status)
		assert.Equal(t, `Bearer `+row.reason+`resource_metadata="`+h.URL+resourceMetadata+row.path+`", scope="openid tools"`,
			refusal.Header.Get("WWW-Authenticate"))
		assert.JSONEq(t, `{"resource": "`+h.URL+row.path+`", "resource_name": "Skills Hub", "authorization_servers": ["`+issuer.URL+`"],
			"scopes_supported": ["openid", "tools"], "bearer_methods_supported": ["header"]}`,
			string(h.Anonymous().Get(resourceMetadata+row.path).Want(http.StatusOK).Body))
	}
	for _, path := range []string{"/v1/skills", "/mcp/acme", "/mcp/acme/tools/more"} {
		h.Anonymous().Get(resourceMetadata + path).Refused(api.CodeNotFound)
	}
	h.Anonymous().Post(resourceMetadata+"/mcp", nil).Refused(api.CodeMethodNotAllowed)
	assert.Equal(t, "Bearer", h.As(expired).Get("/v1/skills").Want(http.StatusUnauthorized).Header.Get("WWW-Authenticate"))

	for _, message := range []string{tool("discover_skills", `{"q": "rate"}`), tool("get_skill", `{"skill": "open/get_rate"}`)} {
		answer := gjson.GetBytes(postMCP(h, "", "/mcp", message).Want(http.StatusOK).Body, "result.structuredContent")
		assert.Contains(t, answer.Raw, `"namespace":"open"`, "public skills need no token")
	}
	for _, pair := range [][2]string{{typedCall, "/mcp/acme/absent"}, {listTools, "/mcp/absent/tools"}} {
		assert.Equal(t, postMCP(h, "", "/mcp/acme/tools", pair[0]).Body, postMCP(h, "", pair[1], pair[0]).Body)
	}
	assert.Equal(t, postMCP(h, "", "/mcp", typedCall).Body, postMCP(h, "", "/mcp", tool("acme__absent", "{}")).Body)
}

func TestATokenForOneMCPURLWorksOnlyThere(t *testing.T) {
	t.Parallel()
	issuer := oidctest.Start(t)
	h := withToolsets(t, trusting(issuer, mcpGrants))
	paths := []string{"/mcp", "/mcp/acme/tools", "/mcp/open/tools"}
	for _, own := range paths {
		token := issuer.Token("ann", oidctest.Claims{"aud": h.URL + own})
		postMCP(h, token, own+"/", listTools).Want(http.StatusOK) // and so the token is cached
		for _, other := range paths {
			if other != own {
				postMCP(h, token, other, listTools).Want(http.StatusUnauthorized)
			}
		}
		h.As(token).Get("/v1/skills").Refused(api.CodeUnauthorized)
		postMCP(h, issuer.Token("ann", nil), own, listTools).Want(http.StatusOK)
	}

	const elsewhere = "http://other.example/mcp"
	request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, elsewhere, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+issuer.Token("ann", oidctest.Claims{"aud": elsewhere}))
	h.Replica.API.ServeHTTP(reply, request)
	assert.Equal(t, http.StatusUnauthorized, reply.Code, "Host does not name the resource")
}

func TestWithNoProviderMCPOffersNoSignIn(t *testing.T) {
	t.Parallel()
	h := withToolsets(t)
	h.Anonymous().Get(resourceMetadata + "/mcp").Refused(api.CodeNotFound)
	refusal := postMCP(h, "", "/mcp", tool("invoke_skill", `{"skill": "open/get_rate"}`)).Want(http.StatusOK)
	assert.Contains(t, string(refusal.Body), api.CodeUnauthorized)
	postMCP(h, "", "/mcp/open/tools", listTools).Want(http.StatusOK)
	assert.Equal(t, "Bearer", postMCP(h, "", "/mcp/acme/tools", listTools).Want(http.StatusUnauthorized).Header.Get("WWW-Authenticate"))
}

func TestMCPSignInWorksUnderAPathPrefix(t *testing.T) {
	t.Parallel()
	for prefix, strip := range map[string]bool{"/hub": true, "/tools/hub": false} {
		t.Run(prefix[1:], func(t *testing.T) {
			t.Parallel()
			issuer := oidctest.Start(t)
			p := behindProxy(t, prefix, strip, trusting(issuer, mcpGrants), func(c *hub.Config) { c.RequireAuth = true })
			p.hub.PublishVersions("acme/get_rate", "1.0.0")
			p.hub.Put("/v1/namespaces/acme/toolsets/tools", api.ToolsetSettings{Skills: []string{"acme"}}).Want(http.StatusOK)
			for _, path := range []string{"/mcp", "/mcp/acme/tools"} {
				refusal, err := p.browser.Post(p.url+path, "application/json", strings.NewReader(listTools)) //nolint:noctx // it is on loopback
				require.NoError(t, err)
				require.NoError(t, refusal.Body.Close())
				require.Contains(t, refusal.Header.Get("WWW-Authenticate"), `resource_metadata="`+p.url+resourceMetadata+path+`"`)
				metadata := p.get(p.url + resourceMetadata + path)
				assert.Equal(t, p.url+path, gjson.Get(metadata, "resource").Str)
				assert.Equal(t, metadata, string(p.hub.Anonymous().Get(resourceMetadata+prefix+path).Want(http.StatusOK).Body))

				_, tools := p.send(http.MethodPost, p.url+path, listTools, "Content-Type", "application/json",
					"Accept", "application/json, text/event-stream", "Authorization", "Bearer "+issuer.Token("ann", oidctest.Claims{"aud": p.url + path}))
				assert.Contains(t, tools, "inputSchema")
			}
		})
	}
}
