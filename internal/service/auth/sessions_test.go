package auth_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/auth"
	"skillshub/internal/testkit/hubtest"
)

// signIn sends the console's form, and returns the session that it sets.
func signIn(t *testing.T, h *hubtest.Hub, token string) string {
	t.Helper()
	form := url.Values{"token": {token}, "next": {"/"}}.Encode()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, h.URL+"/signin", strings.NewReader(form))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	cookies := response.Cookies()
	at := slices.IndexFunc(cookies, func(cookie *http.Cookie) bool { return strings.HasSuffix(cookie.Name, "skillshub_session") })
	require.GreaterOrEqual(t, at, 0, "no session was set")
	return cookies[at].Value
}

func signedInAs(h *hubtest.Hub, session string) string {
	caller, _ := h.Replica.API.Auth.Resume(session)
	return caller.ID
}

func TestASessionEndsWithItsTokenOrItsTime(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	revoked := h.With(api.ScopeRead)
	brief, err := h.Client.CreateToken(t.Context(), api.TokenRequest{Name: "brief", Scopes: []api.Scope{api.ScopeRead}, ExpiresIn: api.Duration(time.Hour)})
	require.NoError(t, err)
	sessions := map[string]string{}
	for id, token := range map[string]string{revoked.TokenID: revoked.Token, brief.ID: brief.Token, "admin": " " + h.Token + "\n"} {
		sessions[id] = signIn(t, h, token)
		require.Equal(t, id, signedInAs(h, sessions[id]))
	}
	payload, _, _ := strings.Cut(sessions["admin"], ".")
	_, seal, _ := strings.Cut(sessions[brief.ID], ".")
	assert.Empty(t, signedInAs(h, payload+"."+seal))
	h.As(sessions["admin"]).Get("/v1/tokens").Refused(api.CodeUnauthorized)

	h.Delete("/v1/tokens/" + revoked.TokenID).Want(http.StatusNoContent)
	assert.Empty(t, signedInAs(h, sessions[revoked.TokenID]))
	h.Clock.Advance(auth.SessionLength - time.Second)
	assert.Empty(t, signedInAs(h, sessions[brief.ID]))
	assert.Equal(t, "admin", signedInAs(h.Join(), sessions["admin"]))
	h.Clock.Advance(time.Second)
	assert.Empty(t, signedInAs(h, sessions["admin"]))

	session := signIn(t, h, h.Token)
	assert.Empty(t, signedInAs(h.Join(func(c *hub.Config) { c.AdminToken = "the-next-admin-token" }), session))
}
