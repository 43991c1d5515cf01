package localpg

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// logLines hands a test each line that is logged.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func (l logLines) await(t *testing.T, text string) {
	t.Helper()
	for giveUp := time.After(time.Minute); ; {
		select {
		case line := <-l:
			if strings.Contains(line, text) {
				return
			}
		case <-giveUp:
			t.Fatalf("%q was never logged", text)
		}
	}
}

func TestAServerThatEndsIsStartedAgain(t *testing.T) {
	t.Parallel()
	dir, log := t.TempDir(), make(logLines, 100)
	server, err := Start(t.Context(), Options{Dir: dir, Logger: slog.New(slog.NewTextHandler(log, nil))})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	data := filepath.Join(dir, homeName, dataName)
	end := func(signal syscall.Signal) {
		pid, err := os.ReadFile(filepath.Join(data, "postmaster.pid"))
		require.NoError(t, err)
		require.Positive(t, firstNumber(pid))
		require.NoError(t, syscall.Kill(firstNumber(pid), signal))
	}

	execute(t, server.URL(), "CREATE TABLE kept ()")
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		end(signal)
		log.await(t, "is back")
		execute(t, server.URL(), "SELECT FROM kept")
	}

	// One that cannot start says why, and does not hold up Stop.
	require.NoError(t, os.WriteFile(filepath.Join(data, "postgresql.conf"), []byte("nonsense = 1\n"), 0o600))
	end(syscall.SIGINT)
	log.await(t, "nonsense")
}
