//go:build e2e

package cli

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestE2ETheScaffoldedServerAnswers(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "count-words")
	code, _, stderr := execute(t, "init", folder, "--kind", "endpoint")
	require.Equal(t, exitOK, code, stderr)
	server := exec.CommandContext(t.Context(), "python3", "-I", filepath.Join(folder, "server.py"), "0")
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)

	sh := newShell(t)
	assert.Contains(t, sh.run(exitOK, "publish", folder, "--endpoint", strings.Fields(greeting)[2]), "smoke level: result")
	assert.Contains(t, sh.run(exitOK, "invoke", "examples/count-words", "--params", `{"text": "one two"}`), `"words": 2`)
}
