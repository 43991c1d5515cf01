//go:build e2e

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestE2ESignedRollout(t *testing.T) {
	t.Parallel()
	data := dataDir(t)
	shell := environment{"SKILLSHUB_URL=" + startHub(t, nil, "--demo", "--data-dir", data).url, "SKILLSHUB_DATA_DIR=" + data}
	const name = "weather/get_forecast"
	dir, endpoint := t.TempDir(), "--endpoint="+startSkill(t, refuseParams)
	key, older, newer := filepath.Join(dir, "key"), filepath.Join(dir, "older.yaml"), filepath.Join(dir, "newer.yaml")
	require.NoError(t, exec.CommandContext(t.Context(), "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	require.NoError(t, os.WriteFile(older, forecast("1.0.0"), 0o600))
	require.NoError(t, os.WriteFile(newer, forecast("1.1.0"), 0o600))

	shell.run(t, 0, "publish", older, endpoint)
	shell.run(t, 1, "verify", name)
	shell.run(t, 1, "publish", newer, endpoint, "--sign", key)
	added := runJSON[api.Key](t, shell, 0, "key", "add", "weather", key+".pub")
	shell.run(t, 0, "publish", newer, endpoint, "--sign", key, "--canary", "10")
	stdout, _ := shell.run(t, 0, "rollout", name)
	assert.Contains(t, stdout, "1.1.0 at 10%")
	assert.Nil(t, runJSON[api.Skill](t, shell, 0, "rollout", name, "--abort").Rollout)
	assert.Equal(t, "1.1.0", runJSON[api.Skill](t, shell, 0, "rollout", name+"@1.1.0", "--percent", "100").Version)

	stdout, _ = shell.run(t, 0, "verify", name, "--key", key+".pub")
	assert.Contains(t, stdout, added.Fingerprint)
	shell.run(t, 0, "key", "revoke", "weather", added.ID)
	assert.NotNil(t, runJSON[[]api.Key](t, shell, 0, "key", "list", "weather")[0].RevokedAt)
	shell.run(t, 1, "verify", name)

	shell.run(t, 0, "yank", name+"@1.1.0")
	assert.Equal(t, "1.0.0", runJSON[api.Skill](t, shell, 0, "show", name).Version)
	assert.True(t, runJSON[api.Version](t, shell, 0, "yank", name+"@1.1.0", "--undo").Current)
}
