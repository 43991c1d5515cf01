// Package hubproc runs the real binary for a test: "skillshub serve" on a free
// loopback port, with a private PostgreSQL unless a flag names another.
//
// The developer's own SKILLSHUB_* settings and DATABASE_URL never reach it. It is
// stopped when the test ends, and a failed test shows the end of its output.
package hubproc

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/api/client"
)

const (
	// patience only bounds a hang.
	patience = 2 * time.Minute
	// shownLines is how much of the output a failed test shows.
	shownLines = 100
)

// Options are added to the defaults, and override them.
type Options struct {
	// Flags follow the command.
	Flags []string
	// Env holds NAME=VALUE settings.
	Env []string
}

// Hub is one hub, across its restarts.
type Hub struct {
	// URL has no "/" at its end.
	URL string
	// AdminToken is the token that the first start made. It is empty if the
	// database already had one, or if Options.Env gives one.
	AdminToken string
	// DataDir holds the private PostgreSQL.
	DataDir string

	t       testing.TB
	command string
	options Options
	output  transcript
	// from is where this run's output begins.
	from   int
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start returns a hub that is ready.
func Start(t testing.TB, options Options) *Hub {
	t.Helper()
	return start(t, "serve", options)
}

func start(t testing.TB, command string, options Options) *Hub {
	t.Helper()
	// Root's PostgreSQL user could not enter t.TempDir.
	dir, err := os.MkdirTemp("", "skillshub-")
	require.NoError(t, err)
	h := &Hub{DataDir: dir, t: t, command: command, options: options}
	t.Cleanup(func() {
		if h.cmd != nil {
			h.Stop()
		}
		if t.Failed() && h.Output() != "" {
			lines := strings.Split(h.Output(), "\n")
			t.Logf("skillshub %s at %s printed:\n%s", command, h.URL, strings.Join(lines[max(0, len(lines)-shownLines):], "\n"))
		}
		require.NoError(t, os.RemoveAll(dir))
	})
	h.launch("127.0.0.1:0")
	if shown := regexp.MustCompile(`only this once: (\S+)\n`).FindStringSubmatch(h.Output()); shown != nil {
		h.AdminToken = shown[1]
	}
	return h
}

func (h *Hub) launch(address string) {
	h.t.Helper()
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SKILLSHUB_") || strings.HasPrefix(setting, "DATABASE_URL=")
	})
	// The test's context ends before its cleanups, which may still need the hub.
	cmd := exec.CommandContext(context.WithoutCancel(h.t.Context()), Binary(h.t), append([]string{h.command}, h.options.Flags...)...) //nolint:gosec // Running the binary is the job.
	cmd.Env = slices.Concat(inherited, []string{"SKILLSHUB_LISTEN=" + address, "SKILLSHUB_RUNNER_LISTEN=" + address, "SKILLSHUB_DATA_DIR=" + h.DataDir}, h.options.Env)
	cmd.Stdout, cmd.Stderr = &h.output, &h.output
	h.from = len(h.Output())
	require.NoError(h.t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Stop tells how it ended
		close(exited)
	}()
	h.cmd, h.exited = cmd, exited
	h.URL = h.Await(`ready at (\S+)\n`)[1]
}

// Admin returns a client with the admin token.
func (h *Hub) Admin() *client.Client { return client.New(h.URL, h.AdminToken) }

// PID returns the id of the hub's present process.
func (h *Hub) PID() int { return h.cmd.Process.Pid }

// Output returns all that the hub has printed and logged.
func (h *Hub) Output() string {
	text, _ := h.output.read()
	return text
}

// Await waits for a pattern in the output since the last start, and returns the
// match and its groups.
func (h *Hub) Await(pattern string) []string {
	h.t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.After(patience)
	for ended := false; ; {
		text, grew := h.output.read()
		if match := wanted.FindStringSubmatch(text[h.from:]); match != nil {
			return match
		}
		require.False(h.t, ended, "the hub never printed %q", pattern)
		select {
		case <-grew:
		case <-h.exited:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

// Stop lets the hub drain, and returns its exit code. It may be called again.
func (h *Hub) Stop() int {
	h.t.Helper()
	_ = h.cmd.Process.Signal(syscall.SIGTERM) // fails if it has ended
	select {
	case <-h.exited:
	case <-time.After(patience):
		h.Kill()
		h.t.Error("the hub did not stop when asked")
	}
	return h.cmd.ProcessState.ExitCode()
}

// Kill ends the hub as "kill -9" does.
func (h *Hub) Kill() {
	_ = h.cmd.Process.Kill() // fails if it has ended
	<-h.exited
}

// Restart stops the hub if it runs, and starts it with the same address and data.
func (h *Hub) Restart() {
	h.t.Helper()
	h.Stop()
	h.launch(strings.TrimPrefix(h.URL, "http://"))
}
