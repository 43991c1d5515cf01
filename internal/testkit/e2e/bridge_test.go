//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
)

// bridged runs a server with an empty environment. Each of its processes first logs its pid.
func bridged(t *testing.T, secret string, command ...string) *hubproc.Hub {
	t.Helper()
	wrapper := []string{"--", "env", "-i", "PATH=" + os.Getenv("PATH"), "sh", "-c", `echo "pid $$" >&2; exec "$@"`, "sh"}
	return hubproc.StartBridge(t, hubproc.Options{Flags: slices.Concat(wrapper, command), Env: []string{"SKILLSHUB_BRIDGE_SECRET=" + secret}})
}

func TestE2EStdioServersAreImportedThroughTheBridge(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Env: []string{"SKILLSHUB_SECRET_KEY=" + strings.Repeat("ab", 32)}})
	newShell := func(t *testing.T) *Shell {
		t.Helper()
		shell := NewShell(t, hub)
		shell.Env = append(shell.Env, "SKILLSHUB_TOKEN="+hub.AdminToken)
		return shell
	}

	t.Run("filesystem, killed between calls", func(t *testing.T) {
		t.Parallel()
		shell := newShell(t)
		bridge := bridged(t, "", filepath.Join(clientsFolder(), "node_modules", ".bin", "mcp-server-filesystem"), shell.Dir)
		assert.Contains(t, shell.Run("skillshub", "import", "mcp", bridge.URL, "--namespace", "files", "--name", "disk"), "files/disk: 14 published\n")

		note := strconv.Quote(filepath.Join(shell.Dir, "note.txt"))
		shell.Run("skillshub", "invoke", "files/write_file", "-p", `{"path": `+note+`, "content": "汇率"}`)
		// The listing had the first process, and the caller has the second.
		pid, err := strconv.Atoi(bridge.Await(`(?s)pid \d+\n.*pid (\d+)\n`)[1])
		require.NoError(t, err)
		require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
		bridge.Await("the server exited")
		assert.JSONEq(t, `{"content": "汇率"}`, shell.Run("skillshub", "invoke", "files/read_text_file", "-p", `{"path": `+note+`}`))
		assert.Zero(t, bridge.Stop())
	})

	t.Run("time, behind a secret", func(t *testing.T) {
		t.Parallel()
		install := exec.CommandContext(t.Context(), "clients/install-python", "mcp-server-time==2026.10.19")
		install.Stderr = t.Output()
		python, err := install.Output()
		require.NoError(t, err)
		const secret = "a-secret-for-the-bridge"
		shell, bridge := newShell(t), bridged(t, secret, strings.TrimSpace(string(python)), "-m", "mcp_server_time", "--local-timezone", "UTC")
		args := []string{"import", "mcp", bridge.URL, "--namespace", "time"}
		assert.Contains(t, shell.Try("skillshub", args...).Stderr, "SOURCE_FAILED")

		_, err = hub.Admin().SetNamespace(t.Context(), "time", api.NamespaceChange{})
		require.NoError(t, err)
		credential := api.CredentialRequest{Origin: strings.TrimSuffix(bridge.URL, "/mcp"), Value: "Bearer " + secret}
		_, err = hub.Admin().SetCredential(t.Context(), "time", credential)
		require.NoError(t, err)
		assert.Contains(t, shell.Run("skillshub", args...), ": 2 published\n")
		result := shell.Run("skillshub", "invoke", "time/convert_time",
			"-p", `{"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}`)
		assert.Contains(t, result, "T21:00:00+09:00")
	})
}
