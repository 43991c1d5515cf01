package main

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/localpg"
)

func TestDrainDelayFailsReadinessAndGoesOnServing(t *testing.T) {
	t.Parallel()
	database, err := localpg.Start(t.Context(), localpg.Options{Dir: dataDir(t), Disposable: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, database.Stop()) })
	hub := startHub(t, nil, "--database-url", database.URL(), "--drain-delay", "1h")
	require.NoError(t, hub.Process.Signal(syscall.SIGTERM))
	hub.await(t, hub.stderr, `no longer ready`)
	for path, status := range map[string]int{"/readyz": http.StatusServiceUnavailable, "/healthz": http.StatusOK, "/v1/skills/discover?q=any": http.StatusOK} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, hub.url+path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, status, response.StatusCode, path)
		assert.True(t, response.Close, "the connection is kept after %s", path)
	}

	require.NoError(t, hub.Process.Signal(syscall.SIGTERM))
	assert.NotZero(t, hub.exitCode(t), "a second signal does not wait")
}
