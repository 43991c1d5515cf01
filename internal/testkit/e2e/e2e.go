//go:build e2e

// Package e2e drives the real binary with the clients that people already have.
// Run it with "make e2e", which installs the versions that clients/ pins.
//
// A test is named TestE2E..., starts a hub with Demo, and runs programs in a
// Shell. A missing program fails the test. Other packages' tests may import this
// one if they carry the same build tag.
package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubproc"
)

// patience only bounds a hang.
const patience = 2 * time.Minute

// Demo starts a hub that serves the example skills.
func Demo(t testing.TB, flags ...string) *hubproc.Hub {
	t.Helper()
	return hubproc.Start(t, hubproc.Options{Flags: append([]string{"--demo"}, flags...)})
}

// Shell is a new user's terminal. It inherits only PATH, has telemetry off, and
// points every address that the clients know at the hub. It holds no token.
type Shell struct {
	// Home is an empty HOME.
	Home string
	// Dir is an empty working folder.
	Dir string
	// Env holds NAME=VALUE settings. Append to it: the last of a name wins.
	Env []string

	t testing.TB
}

// NewShell returns a terminal for a user of hub.
func NewShell(t testing.TB, hub *hubproc.Hub) *Shell {
	t.Helper()
	home := t.TempDir()
	return &Shell{Home: home, Dir: t.TempDir(), t: t, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + t.TempDir(), "LANG=C.UTF-8", "NO_COLOR=1",

		"DISABLE_TELEMETRY=1", "DO_NOT_TRACK=1", "CLAWHUB_DISABLE_TELEMETRY=1",
		"DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",

		"SKILLSHUB_URL=" + hub.URL, "SKILLS_API_URL=" + hub.URL, "SKILLS_DOWNLOAD_URL=" + hub.URL,
		"CLAWHUB_SITE=" + hub.URL, "CLAWHUB_REGISTRY=" + hub.URL + "/clawhub",
	}}
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run requires a program to succeed, and returns its standard output.
func (s *Shell) Run(program string, args ...string) string {
	s.t.Helper()
	result := s.Try(program, args...)
	require.Zero(s.t, result.Code, "%s %s\n%s%s", program, strings.Join(args, " "), result.Stdout, result.Stderr)
	return result.Stdout
}

// Try runs a program that may fail: "skillshub", a pinned client ("skills",
// "clawhub", "mcp-inspector", "conformance", "claude"), or one on PATH.
func (s *Shell) Try(program string, args ...string) Result {
	s.t.Helper()
	if program == "claude" {
		// Its own command is made by an install script, and none is run.
		launcher := filepath.Join(clientsFolder(), "node_modules", "@anthropic-ai", "claude-code", "cli-wrapper.cjs")
		program, args = "node", append([]string{launcher}, args...)
	}
	path := s.find(program)
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...) //nolint:gosec // Running the test's program is the job.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.Dir, s.Env, &stdout, &stderr
	cmd.WaitDelay = time.Second // a child may keep the pipes open
	err := cmd.Run()
	require.NotNil(s.t, cmd.ProcessState, "start %s: %v", program, err)
	require.NoError(s.t, ctx.Err(), "%s %s did not end\n%s%s", program, strings.Join(args, " "), &stdout, &stderr)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

func (s *Shell) find(program string) string {
	s.t.Helper()
	switch program {
	case "skillshub":
		return hubproc.Binary(s.t)
	case "skills", "clawhub", "mcp-inspector", "conformance":
		path := filepath.Join(clientsFolder(), "node_modules", ".bin", program)
		require.FileExists(s.t, path, "make e2e installs it")
		return path
	}
	return program
}

// clientsFolder is the same as in clients/install.
func clientsFolder() string {
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(os.Getenv("HOME"), ".cache")
	}
	return filepath.Join(cache, "skillshub", "e2e-clients")
}
