package outbound

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestAGETThatActsIsNotReplayedWhenItsConnectionBreaks(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.TransferEncoding)
		if arrived.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	}))
	defer server.Close()
	client, request := NewUnguarded(), Request{URL: server.URL, Timeout: time.Minute, Acts: true}

	// Only a request on a reused connection is replayed.
	_, _, err := client.Do(t.Context(), request)
	require.NoError(t, err)
	_, _, err = client.Do(t.Context(), request)
	var failure *Failure
	require.ErrorAs(t, err, &failure)
	assert.True(t, failure.Sent)
	assert.EqualValues(t, 2, arrived.Load())
}

func TestAFailedTokenRequestNamesItsCause(t *testing.T) {
	t.Parallel()
	page, down := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})), httptest.NewServer(nil)
	defer page.Close()
	down.Close()
	for url, want := range map[string]string{page.URL: "without an access token", down.URL: "refused the connection"} {
		client, err := json.Marshal(api.OAuthClient{TokenURL: url, ClientID: "hub", ClientSecret: "s3cret"})
		require.NoError(t, err)
		_, err = NewUnguarded().Authorize(t.Context(), Identity{OAuth: string(client)}, time.Minute)
		assert.ErrorContains(t, err, want)
	}
}
