package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

type fileOutcome struct {
	Result *api.Published `json:"result"`
	Error  *api.Problem   `json:"error"`
}

// The steps share one hub, and each builds on those before it.
func TestCommands(t *testing.T) {
	t.Parallel()
	dir := dataDir(t)
	hub := startHub(t, nil, "--data-dir", dir)
	shell := environment{"SKILLSHUB_URL=" + hub.url, "SKILLSHUB_DATA_DIR=" + dir}
	endpoint := "--endpoint=" + startSkill(t, refuseParams)
	good, bad := filepath.Join(t.TempDir(), "good.yaml"), filepath.Join(t.TempDir(), "bad.yaml")
	require.NoError(t, os.WriteFile(good, forecast("1.0.0"), 0o600))
	require.NoError(t, os.WriteFile(bad, forecast("latest"), 0o600))

	t.Run("validate", func(t *testing.T) {
		stdout, stderr := shell.run(t, 1, "validate", bad, good)
		assert.Equal(t, good+": weather/get_forecast@1.0.0 is valid\n", stdout)
		assert.Contains(t, stderr, "/skill/version")
		assert.Equal(t, "get_forecast", runJSON[[]fileOutcome](t, shell, 0, "validate", good)[0].Result.Name)
	})
	t.Run("publish", func(t *testing.T) {
		stdout, _ := shell.run(t, 0, "publish", good, endpoint, "--dry-run")
		assert.Contains(t, stdout, "would publish")
		stdout, _ = shell.run(t, 0, "publish", good, endpoint)
		assert.Equal(t, good+": published weather/get_forecast@1.0.0 (current; smoke level: protocol)\n", stdout)
		outcomes := runJSON[[]fileOutcome](t, shell, 1, "publish", bad, good, endpoint)
		assert.Equal(t, api.CodeInvalidManifest, outcomes[0].Error.Code)
		assert.False(t, outcomes[1].Result.Created)
	})
	t.Run("discover", func(t *testing.T) {
		stdout, _ := shell.run(t, 0, "discover", "rain", "tomorrow")
		assert.Regexp(t, `^SCORE +SKILL +VERSION +STATE +DESCRIPTION\n[\d.]+ +weather/get_forecast +1.0.0 +active +Gives`, stdout)
		assert.Len(t, runJSON[api.Discovery](t, shell, 0, "discover", "rain", "--tag", "outdoors").Results, 1)
		assert.Empty(t, runJSON[api.Discovery](t, shell, 0, "discover", "rain", "--tag", "indoors").Results)
		assert.Equal(t, api.CodeMalformed, runJSON[api.Problem](t, shell, 1, "discover", "--limit", "101").Code)
	})
	t.Run("show", func(t *testing.T) {
		stdout, _ := shell.run(t, 0, "show", "weather/get_forecast")
		assert.Regexp(t, `(?s)State +active\n.*city +string +yes +Where to look\n`, stdout)
		assert.True(t, runJSON[api.Version](t, shell, 0, "show", "weather/get_forecast@1.0.0").Current)
		assert.Equal(t, api.CodeNotFound, runJSON[api.Problem](t, shell, 1, "show", "weather/get_snow").Code)
		assert.Equal(t, api.Code("USAGE"), runJSON[api.Problem](t, shell, 2, "show", "get_forecast").Code)
	})
	t.Run("token", func(t *testing.T) {
		secret, _ := shell.run(t, 0, "token", "create", "ci", "--scope", "publish", "--namespace", "finance.*")
		asCI := "--token=" + strings.TrimSpace(secret)
		assert.Equal(t, api.CodeForbidden, runJSON[[]fileOutcome](t, shell, 1, "publish", good, asCI)[0].Error.Code)
		stdout, _ := shell.run(t, 0, "token", "list")
		assert.Regexp(t, `tok_\w+ +ci +publish +finance\.\* +never +admin\n`, stdout)

		reader := runJSON[api.Token](t, shell, 0, "token", "create", "reader", "--scope", "read", "--expires-in", "90d")
		assert.NotNil(t, reader.ExpiresAt)
		assert.Len(t, runJSON[[]api.Token](t, shell, 0, "token", "list"), 3)
		assert.Equal(t, map[string]string{"revoked": reader.ID}, runJSON[map[string]string](t, shell, 0, "token", "revoke", reader.ID))
		_, stderr := shell.run(t, 1, "discover", "--token", reader.Token)
		assert.Contains(t, stderr, "UNAUTHORIZED")

		lead := runJSON[api.Token](t, shell, 0, "token", "create", "lead", "--scope", "admin", "--namespace", "*")
		made := runJSON[api.Token](t, shell, 0, "token", "create", "made", "--scope", "read", "--token", lead.Token)
		shell.run(t, 0, "token", "revoke", made.CreatedBy, "--cascade")
		assert.Len(t, runJSON[[]api.Token](t, shell, 0, "token", "list"), 2)
	})
	t.Run("sweep", func(t *testing.T) {
		stdout, _ := shell.run(t, 0, "sweep", "--dry-run", "--as-of", "2200-01-01")
		assert.Regexp(t, `weather/get_forecast +active +zombie +idle`, stdout)
		assert.Empty(t, runJSON[api.Sweep](t, shell, 0, "sweep").Changes)
		shell.run(t, 2, "sweep", "--as-of", "2200-01-01")
	})
	t.Run("with the hub stopped", func(t *testing.T) {
		require.NoError(t, hub.Process.Signal(syscall.SIGTERM))
		require.Zero(t, hub.exitCode(t))
		stdout, _ := shell.run(t, 0, "migrate")
		assert.Contains(t, stdout, "up to date")
		shell.run(t, 0, "validate", good)
	})
}
