package hub_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/service/auth"
	"skillshub/internal/testkit/hubtest"
)

func TestSigningOutEndsThatSessionOnEveryReplica(t *testing.T) {
	h := start(t)
	other := h.Join()
	visit := func(replica *hubtest.Hub, method, path, session string) int {
		return browse(t, method, replica.URL+path, "", http.Header{"Cookie": {"skillshub_session=" + session}}).status
	}
	signedIn := func(replica *hubtest.Hub, session string) bool {
		return visit(replica, http.MethodGet, "/operate/tokens", session) == http.StatusOK
	}
	ended, kept := signIn(t, h, h.Token, "/").session(), signIn(t, h, h.Token, "/").session()
	require.True(t, signedIn(other, ended))

	for _, session := range []string{ended, ended, "not.signed"} {
		require.Equal(t, http.StatusSeeOther, visit(h, http.MethodPost, "/signout", session))
	}
	require.False(t, signedIn(h, ended))
	hubtest.Eventually(t, "the other replica refuses the cookie", func() bool { return !signedIn(other, ended) })

	// Each sign-out also forgets the sessions that have expired.
	h.Clock.Advance(auth.SessionLength - time.Second)
	visit(h, http.MethodPost, "/signout", signIn(t, h, h.Token, "/").session())
	for _, replica := range []*hubtest.Hub{h, h.Join()} {
		assert.False(t, signedIn(replica, ended))
		assert.True(t, signedIn(replica, kept))
	}
}
