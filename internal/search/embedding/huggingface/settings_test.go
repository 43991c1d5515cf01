package huggingface

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFromEnvironment(t *testing.T) {
	t.Parallel()
	env := map[string]string{
		"HF_ENDPOINT": "http://localhost:1/", "HF_TOKEN": "secret\n", "HF_HUB_OFFLINE": "TRUE", "HF_HUB_DOWNLOAD_TIMEOUT": "7",
		"XDG_CACHE_HOME": "/xdg",
	}
	getenv := func(name string) string { return env[name] }
	read := func(cacheDir string) Settings {
		settings, err := FromEnvironment(getenv, cacheDir)
		require.NoError(t, err)
		return settings
	}
	assert.Equal(t, Settings{
		Endpoint: "http://localhost:1", Token: "secret", CacheDir: "/xdg/huggingface/hub", Offline: true, IdleTimeout: 7 * time.Second,
	}, read(""))
	env["HF_HOME"] = "/models"
	assert.Equal(t, "/models/hub", read("").CacheDir)
	env["HF_HUB_CACHE"] = "/cache"
	assert.Equal(t, "/cache", read("").CacheDir)
	assert.Equal(t, "/given", read("/given").CacheDir)

	env["HF_HUB_DOWNLOAD_TIMEOUT"] = "5m"
	_, err := FromEnvironment(getenv, "")
	assert.ErrorContains(t, err, `HF_HUB_DOWNLOAD_TIMEOUT is "5m"`)
}
