package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/api/client"
)

// patience only bounds a hang.
const patience = 2 * time.Minute

// binary is the real program, which TestMain builds once.
var binary string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "skillshub-binary-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "skillshub")
	if output, err := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("build the program: %w\n%s", err, output)
	}
	m.Run()
	return nil
}

// environment holds the settings of one user's shell.
type environment []string

// command keeps the developer's own hub and database out of reach.
func (e environment) command(ctx context.Context, args ...string) *exec.Cmd {
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SKILLSHUB_") || strings.HasPrefix(setting, "DATABASE_URL=")
	})
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = slices.Concat(inherited, e)
	return cmd
}

// run requires an exit code, and returns what was printed.
func (e environment) run(t *testing.T, code int, args ...string) (stdout, stderr string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var out, errs bytes.Buffer
	cmd := e.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	require.Equal(t, code, cmd.ProcessState.ExitCode(), "%v: %v\n%s%s", args, err, &out, &errs)
	return out.String(), errs.String()
}

func runJSON[T any](t *testing.T, e environment, code int, args ...string) (document T) {
	t.Helper()
	stdout, _ := e.run(t, code, append(args, "--json")...)
	require.NoError(t, json.Unmarshal([]byte(stdout), &document), stdout)
	return document
}

// dataDir is not under t.TempDir, which root's PostgreSQL user could not enter.
func dataDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "skillshub-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}

// transcript is a stream that a test can wait on.
type transcript struct {
	mutex sync.Mutex
	text  string
	grew  chan struct{}
}

func (s *transcript) Write(chunk []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.text += string(chunk)
	select {
	case s.grew <- struct{}{}:
	default:
	}
	return len(chunk), nil
}

func (s *transcript) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text
}

// process is a running `skillshub serve`.
type process struct {
	*exec.Cmd
	stdout, stderr *transcript
	exited         chan struct{}
	url            string
}

func startHub(t *testing.T, e environment, flags ...string) *process {
	t.Helper()
	p := &process{
		Cmd:    append(environment{"SKILLSHUB_LISTEN=127.0.0.1:0"}, e...).command(context.WithoutCancel(t.Context()), append([]string{"serve"}, flags...)...),
		stdout: &transcript{grew: make(chan struct{}, 1)},
		stderr: &transcript{grew: make(chan struct{}, 1)},
		exited: make(chan struct{}),
	}
	p.Stdout, p.Stderr = p.stdout, p.stderr
	require.NoError(t, p.Start())
	go func() {
		_ = p.Wait() // exitCode tells how it ended
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM) // fails if the test has ended it
		p.exitCode(t)
	})
	p.url = p.await(t, p.stdout, `ready at (\S+)\n`)[1]
	return p
}

func (p *process) await(t *testing.T, stream *transcript, pattern string) []string {
	t.Helper()
	wanted, deadline := regexp.MustCompile(pattern), time.After(patience)
	for ended := false; ; {
		if match := wanted.FindStringSubmatch(stream.String()); match != nil {
			return match
		}
		require.False(t, ended, "the hub never printed %q:\n%s", pattern, p.stderr)
		select {
		case <-stream.grew:
		case <-p.exited:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

func (p *process) exitCode(t *testing.T) int {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		require.NoError(t, p.Process.Kill())
		t.Fatalf("the hub did not exit:\n%s", p.stderr)
	}
	return p.ProcessState.ExitCode()
}

// admin calls with the token that a first start shows.
func (p *process) admin(t *testing.T) *client.Client {
	t.Helper()
	return client.New(p.url, p.await(t, p.stdout, `only this once: (\S+)\n`)[1])
}

func refuseParams(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, `{"status": "error", "code": "INVALID_PARAM", "message": "city is required"}`)
}

func startSkill(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func forecast(version string) []byte {
	return fmt.Appendf(nil, `schema_version: "1.2"
skill:
  namespace: weather
  name: get_forecast
  version: %s
  description: Gives tomorrow's rain and temperature for one city.
  tags: [outdoors]
  input_schema:
    required: [city]
    properties:
      city: {type: string, description: Where to look, example: Oslo}
`, version)
}
