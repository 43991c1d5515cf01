package localpg

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const hubDirVariable = "LOCALPG_TEST_HUB_DIR"

// TestMain lets the test binary stand in for a hub that tests can signal.
func TestMain(m *testing.M) {
	dir := os.Getenv(hubDirVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	server, err := Start(context.Background(), Options{Dir: dir})
	if err == nil {
		fmt.Println(server.URL())
		_, _ = io.Copy(io.Discard, os.Stdin)
		err = server.Stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// startHub runs a hub in workDir, in its own process group as a shell would.
func startHub(t *testing.T, workDir, dir string) (hub *exec.Cmd, url string) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	hub = exec.CommandContext(context.Background(), self)
	hub.Dir, hub.Env, hub.Stderr = workDir, append(os.Environ(), hubDirVariable+"="+dir), os.Stderr
	hub.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := hub.StdinPipe()
	require.NoError(t, err)
	stdout, err := hub.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, hub.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = hub.Wait()
	})
	url, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return hub, strings.TrimSpace(url)
}

func start(t *testing.T, dir string) *Server {
	t.Helper()
	server, err := Start(t.Context(), Options{Dir: dir, Disposable: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, server.Stop()) })
	return server
}

func execute(t *testing.T, url, statement string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statement)
	require.NoError(t, err)
}

func TestDataOutlivesARestartInAnAwkwardFolder(t *testing.T) {
	t.Parallel()
	private := t.TempDir()
	require.NoError(t, os.Chmod(private, 0o700))
	dir := filepath.Join(private, `my "data", $HOME's 数据`, strings.Repeat("long", 40))
	server := start(t, dir)
	written, err := os.ReadFile(filepath.Join(dir, URLFile))
	require.NoError(t, err)
	execute(t, strings.TrimSpace(string(written)), "CREATE TABLE kept ()")

	_, err = Start(t.Context(), Options{Dir: dir})
	require.ErrorContains(t, err, "another hub is using "+dir)
	execute(t, server.URL(), "SELECT")

	require.NoError(t, server.Stop())
	assert.NoFileExists(t, filepath.Join(dir, URLFile))
	execute(t, start(t, dir).URL(), "SELECT FROM kept")
	for _, folder := range []string{private, dir, filepath.Join(dir, homeName)} {
		info, err := os.Stat(folder)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o700), info.Mode().Perm(), folder)
	}
}

func TestDataOutlivesAKilledHub(t *testing.T) {
	t.Parallel()
	workDir := t.TempDir()
	hub, url := startHub(t, workDir, "data")
	execute(t, url, "CREATE TABLE kept ()")
	require.NoError(t, hub.Process.Kill())
	execute(t, start(t, filepath.Join(workDir, "data")).URL(), "SELECT FROM kept")
}

func TestCtrlCLeavesTheDatabaseToTheHub(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	hub, url := startHub(t, dir, ".")
	require.NoError(t, syscall.Kill(-hub.Process.Pid, syscall.SIGINT))
	execute(t, url, "SELECT pg_sleep(0.2)") // a request that is still draining

	if runtime.GOOS == "linux" {
		require.NoError(t, hub.Process.Kill())
		home, err := os.Open(filepath.Join(dir, homeName))
		require.NoError(t, err)
		defer home.Close()
		require.NoError(t, lock(t.Context(), home, shutdownTimeout), "PostgreSQL ends with its hub")
	}
}

func TestLeftoversOfAPowerCutAreCleared(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	home := filepath.Join(dir, homeName)
	require.NoError(t, os.MkdirAll(filepath.Join(home, draftName, "half-made"), 0o700))
	require.NoError(t, start(t, dir).Stop())

	// The old server's id now belongs to a live process: this one.
	pid := fmt.Appendf(nil, "%d\n", os.Getpid())
	require.NoError(t, os.WriteFile(home+".lock", pid, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(home, dataName, "postmaster.pid"), pid, 0o600))
	execute(t, start(t, dir).URL(), "SELECT")
}

func TestClusterOfAMissingVersionIsKept(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	version := filepath.Join(dir, homeName, dataName, "PG_VERSION")
	require.NoError(t, os.MkdirAll(filepath.Dir(version), 0o700))
	require.NoError(t, os.WriteFile(version, []byte("99\n"), 0o600))
	_, err := Start(t.Context(), Options{Dir: dir})
	require.ErrorContains(t, err, "install version 99")
	assert.FileExists(t, version)
}
