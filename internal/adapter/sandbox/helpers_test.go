//go:build e2e && linux

package sandbox

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func open(t testing.TB, runtimes ...string) *Sandbox {
	t.Helper()
	s, err := Open(t.Context(), Options{Runtimes: runtimes})
	require.NoError(t, err)
	require.NoError(t, s.Unavailable())
	return s
}

// nodeRuntime is where Node is installed, if not with the system's programs.
func nodeRuntime(t testing.TB) []string {
	t.Helper()
	if _, err := systemProgram("node"); err == nil {
		return nil
	}
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	return []string{filepath.Dir(filepath.Dir(node))}
}

func shell(script string, args ...string) Job {
	return Job{Command: append([]string{"sh", "-c", script, "sh"}, args...)}
}

func python(script string, args ...string) Job {
	return Job{Command: append([]string{"/usr/bin/python3", "-c", script}, args...)}
}

func run(t testing.TB, s *Sandbox, job Job) Result {
	t.Helper()
	result, err := s.Run(t.Context(), job)
	require.NoError(t, err)
	return result
}

// output runs a job that must succeed.
func output(t testing.TB, s *Sandbox, job Job) string {
	t.Helper()
	result := run(t, s, job)
	require.Empty(t, result.Stopped)
	require.Zero(t, result.ExitCode, "stderr: %s", result.Stderr)
	return strings.TrimSpace(string(result.Stdout))
}

func inBothModes(t *testing.T, test func(t *testing.T, unconfined bool)) {
	t.Helper()
	for name, unconfined := range map[string]bool{"confined": false, "unconfined": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, unconfined)
		})
	}
}

// openFolder is one that any user may write to, so that only the sandbox can be what stops a script.
func openFolder(t testing.TB, files map[string]string) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "sandbox-test-")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	require.NoError(t, os.Chmod(folder, 0o777))
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o777))
		require.NoError(t, os.Chmod(filepath.Join(folder, name), 0o777))
	}
	return folder
}

// straggler leaves a process behind that has a session of its own and has lost its parent.
// It holds the pipe of a [lifeline] open for as long as it lives.
const straggler = `exec 5>"$SKILL_FOLDER_LINE/pipe"
echo "$( (setsid sh -c 'echo up; exec sleep 60 >/dev/null' &) )" >&5
`

// A lifeline is a named pipe, whose end shows that every process that held it is dead.
type lifeline struct {
	folders map[string]string
	pipe    *os.File
	writer  *os.File // ours, so that the pipe does not end before the script opens it
}

func newLifeline(t *testing.T) lifeline {
	t.Helper()
	folder := openFolder(t, nil)
	path := filepath.Join(folder, "pipe")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	require.NoError(t, os.Chmod(path, 0o666))
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	writer, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { pipe.Close(); writer.Close() })
	require.NoError(t, pipe.SetReadDeadline(time.Now().Add(30*time.Second)))
	return lifeline{map[string]string{"line": folder}, pipe, writer}
}

func (l lifeline) awaitUp(t *testing.T) {
	t.Helper()
	said := make([]byte, 3)
	_, err := io.ReadFull(l.pipe, said)
	require.NoError(t, err)
	require.Equal(t, "up\n", string(said))
}

func (l lifeline) awaitDead(t *testing.T) {
	t.Helper()
	l.writer.Close()
	_, err := io.ReadAll(l.pipe)
	require.NoError(t, err, "a process outlived its run")
}
