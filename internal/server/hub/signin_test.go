package hub_test

import (
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/oidctest"
)

const (
	grants = `grants: [
		{name: leads, when: {groups: leads}, scopes: [approve], namespaces: acme},
		{name: staff, when: {sub: "*"}, scopes: [invoke], namespaces: acme}]`
	hello = `{"params": {"text": "hello"}}`
)

func trusting(issuer *oidctest.Issuer, fields string) hubtest.Option {
	return func(c *hub.Config) { c.SSO = issuer.Directory(fields) }
}

// delegateOf returns the token that a skill got when it was called.
func delegateOf(t *testing.T, h *hubtest.Hub, c *hubtest.Caller, id string) string {
	t.Helper()
	c.Post("/v1/skills/"+id+"/invoke", hello).Want(http.StatusOK)
	token := h.Endpoint.LastCall().Request.Header.Get(api.HeaderDelegate)
	require.NotEmpty(t, token)
	return token
}

// visited is one answer to a browser, whose redirect has not been followed.
type visited struct {
	status         int
	location, body string
	cookies        []*http.Cookie
}

func browse(t *testing.T, method, address, body string, header http.Header, cookies ...*http.Cookie) visited {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	maps.Copy(request.Header, header)
	for _, cookie := range cookies {
		request.AddCookie(cookie)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var text []byte
	if response.Header.Get("Content-Type") != "text/event-stream" {
		text, err = io.ReadAll(response.Body)
		require.NoError(t, err)
	}
	return visited{response.StatusCode, response.Header.Get("Location"), string(text), response.Cookies()}
}

func (v visited) session() string {
	for _, cookie := range v.cookies {
		if strings.HasSuffix(cookie.Name, "skillshub_session") {
			return cookie.Value
		}
	}
	return ""
}

func signIn(t *testing.T, h *hubtest.Hub, token, next string) visited {
	t.Helper()
	return browse(t, http.MethodPost, h.URL+"/signin", url.Values{"token": {token}, "next": {next}}.Encode(), nil)
}

// signInAt goes to the provider, and comes back with the query that consent makes of its URL.
func signInAt(t *testing.T, h *hubtest.Hub, next string, consent func(sentTo string) url.Values) visited {
	t.Helper()
	left := browse(t, http.MethodGet, h.URL+"/signin/sso?next="+url.QueryEscape(next), "", nil)
	require.Equal(t, http.StatusSeeOther, left.status)
	return browse(t, http.MethodGet, h.URL+"/signin/callback?"+consent(left.location).Encode(), "", nil, left.cookies...)
}

func consentOf(issuer *oidctest.Issuer, subject string) func(string) url.Values {
	return func(sentTo string) url.Values { return issuer.Consent(sentTo, subject, nil) }
}

func signedInAs(h *hubtest.Hub, session string) string {
	caller, _ := h.Replica.API.Auth.Resume(session)
	return caller.ID
}

func TestASignInEndsOnlyOnThisSite(t *testing.T) {
	issuer := oidctest.Start(t)
	h := start(t, trusting(issuer, grants))
	for next, wanted := range map[string]string{
		"/skills?q=a%20b": "/skills?q=a%20b", "/a/..//localhost": "/localhost",
		"": "/", "//localhost": "/", "https://localhost": "/", `/\localhost`: "/", "/\t/localhost": "/", "javascript:1": "/",
	} {
		assert.Equal(t, wanted, signIn(t, h, h.Token, next).location, next)
		assert.Equal(t, wanted, signInAt(t, h, next, consentOf(issuer, "ann")).location, next)
	}
}

func TestSingleSignOnTakesOnlyTheAnswerToItsOwnQuestion(t *testing.T) {
	issuer := oidctest.Start(t)
	h := start(t, trusting(issuer, grants), func(c *hub.Config) { c.PublicURL = "https://localhost" })
	as := func(claims oidctest.Claims) func(string) url.Values {
		return func(sentTo string) url.Values { return issuer.Consent(sentTo, "ann", claims) }
	}
	entered := signInAt(t, h, "/", as(nil))
	require.Equal(t, "oidc:staff:ann", signedInAs(h, entered.session()))
	for _, cookie := range entered.cookies {
		assert.True(t, cookie.Secure && cookie.HttpOnly && strings.HasPrefix(cookie.Name, "__Host-"), cookie.Name)
	}
	assert.Empty(t, signedInAs(h.Join(trusting(issuer, "blocked: [ann], "+grants)), entered.session()))

	for name, refused := range map[string]visited{
		"another nonce":    signInAt(t, h, "/", as(oidctest.Claims{"nonce": "old"})),
		"another audience": signInAt(t, h, "/", as(oidctest.Claims{"aud": oidctest.Audience})),
		"another state": signInAt(t, h, "/", func(sentTo string) url.Values {
			return url.Values{"state": {"other"}, "code": as(nil)(sentTo)["code"]}
		}),
		"no attempt":     browse(t, http.MethodGet, h.URL+"/signin/callback?error=planted+words", "", nil),
		"a bearer token": signIn(t, h, issuer.Token("ann", nil), "/"),
	} {
		assert.Equal(t, http.StatusUnauthorized, refused.status, name)
		assert.Empty(t, refused.session(), name)
		assert.NotContains(t, refused.body, "planted")
	}
	declined := signInAt(t, h, "/wanted", func(sentTo string) url.Values {
		return url.Values{"state": as(nil)(sentTo)["state"], "error": {"access_denied"}}
	})
	assert.Contains(t, declined.body, "access_denied")
	assert.Contains(t, declined.body, `value="/wanted"`)
}
