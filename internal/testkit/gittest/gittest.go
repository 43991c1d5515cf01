// Package gittest serves a real repository through git's own HTTP backend, on loopback.
package gittest

import (
	"net/http"
	"net/http/cgi" //nolint:gosec // the flaw was in Go 1.6
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// isolated keeps the machine's own configuration from git.
var isolated = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}

// Repository is a work tree, and the server that publishes its commits.
type Repository struct {
	// Origin is the server's URL, and URL the repository's.
	Origin, URL string
	Folder      string
	// Packs counts the requests for a pack.
	Packs atomic.Int64
	// Down makes the server answer 503.
	Down atomic.Bool
	// Authorization is the header that every request must carry, once it is set.
	Authorization atomic.Pointer[string]

	t testing.TB
}

// Start serves an empty repository named "skills", whose default branch is main.
func Start(t testing.TB) *Repository {
	t.Helper()
	program, err := exec.LookPath("git")
	require.NoError(t, err, "these tests need git")
	root := t.TempDir()
	r := &Repository{Folder: filepath.Join(root, "skills"), t: t}
	require.NoError(t, os.Mkdir(r.Folder, 0o700))
	r.Git("init", "--quiet", "--initial-branch=main")
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Env: append([]string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}, isolated...),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch required := r.Authorization.Load(); {
		case r.Down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case required != nil && request.Header.Get("Authorization") != *required:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			if request.Method == http.MethodPost {
				r.Packs.Add(1)
			}
			backend.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(server.Close)
	r.Origin, r.URL = server.URL, server.URL+"/skills"
	return r
}

// Git runs a command in the work tree, and returns what it printed.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	command := exec.CommandContext(r.t.Context(), "git", args...) //nolint:gosec // the arguments are the test's own
	command.Dir, command.Env = r.Folder, isolated
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, "%s", output)
	return strings.TrimSpace(string(output))
}

// Commit writes files, removes the paths whose content is "", and commits the work tree. It returns the commit's hash.
func (r *Repository) Commit(files map[string]string) string {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Folder, name)
		if content == "" {
			require.NoError(r.t, os.RemoveAll(path))
			continue
		}
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(r.t, os.WriteFile(path, []byte(content), 0o600))
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message=change")
	return r.Git("rev-parse", "HEAD")
}
