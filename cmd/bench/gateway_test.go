package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func serveForTest(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyTheRightResultPassesThroughTheProxy(t *testing.T) {
	t.Parallel()
	through := func(skill http.HandlerFunc) error {
		target, err := url.Parse(serveForTest(t, skill))
		require.NoError(t, err)
		_, err = invocations(serveForTest(t, reverseProxy(target)), exchangePath, "").run(t.Context(), 0)
		return err
	}
	require.NoError(t, through(exchange))
	require.ErrorContains(t, through(refuseParams), "INVALID_PARAM")
	require.ErrorContains(t, through(http.NotFound), "answered 404")
}

func TestNoRequestIsSentTwice(t *testing.T) {
	t.Parallel()
	var seen sync.Map
	calls := invocations(serveForTest(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, repeated := seen.LoadOrStore(string(body), true)
		assert.False(t, repeated, "%s", body)
		fmt.Fprint(w, exchangeProof)
	}), exchangePath, "")
	for range 2 {
		_, err := calls.run(t.Context(), 0)
		require.NoError(t, err)
	}
}

func TestAnEmptyCallLogFailsTheRun(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	polls := make(chan struct{}, 1)
	h := &hub{server: &server{client: newClient(serveForTest(t, func(w http.ResponseWriter, _ *http.Request) {
		select {
		case polls <- struct{}{}:
		default:
			giveUp()
		}
		fmt.Fprint(w, `{"items":[]}`)
	}))}}
	assert.EqualError(t, h.awaitLoggedCall(ctx, "rate"), "the call log holds no call of eval/rate")
}
