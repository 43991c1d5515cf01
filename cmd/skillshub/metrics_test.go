package main

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMetricsMoveToTheirOwnPort(t *testing.T) {
	t.Parallel()
	hub := startHub(t, nil, "--data-dir", dataDir(t), "--metrics-listen", "127.0.0.1:0")
	address := hub.await(t, hub.stderr, `serving metrics.* address=(\S+)\n`)[1]
	get := func(url string, status int) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.Equal(t, status, response.StatusCode, url)
		return string(body)
	}

	assert.Contains(t, get(hub.url+"/metrics", http.StatusNotFound), "--metrics-listen")
	assert.Contains(t, get("http://"+address+"/metrics", http.StatusOK), `skillshub_skills{state="active"} 0`)
	get("http://"+address+"/v1/skills", http.StatusNotFound)

	_, stderr := environment{}.run(t, 2, "serve", "--metrics-listen", "9464")
	assert.Contains(t, stderr, `--metrics-listen is "9464"`)
	_, stderr = environment{}.run(t, 1, "serve", "--listen", "127.0.0.1:0", "--data-dir", dataDir(t), "--metrics-listen", address)
	assert.Contains(t, stderr, "choose another address with --metrics-listen")
}
