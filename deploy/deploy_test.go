//go:build e2e

// Package deploy_test checks this folder with the real tools: "make deploy-check".
// No container is started. The binary runs on loopback, with the arguments and
// variables that a container would get.
package deploy_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/pgtest"
)

const (
	chart  = "helm/skillshub"
	secret = "a-secret-of-more-than-thirty-two-characters"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// try returns a program's stdout, and its stderr in the error.
func try(t *testing.T, env []string, program string, args ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = errors.Join(err, errors.New(stderr.String()))
	}
	return string(stdout), err
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	stdout, err := try(t, nil, program, args...)
	require.NoError(t, err, stdout)
	return stdout
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func send(t *testing.T, method, url, body string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+secret)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(content)
}

func texts(list gjson.Result) (items []string) {
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return items
}

// onLoopback returns a container's flags with the values of some replaced, and with
// every listener on a free loopback port.
func onLoopback(t *testing.T, command string, args []string, values map[string]string) []string {
	t.Helper()
	require.Equal(t, command, args[0])
	flags := slices.Clone(args[1:])
	for i, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		if strings.HasSuffix(name, "listen") {
			flags[i] = name + "=127.0.0.1:0"
		} else if value, ok := values[name]; ok {
			flags[i] = name + "=" + value
		}
	}
	return flags
}

// requireScriptsRun publishes a script and calls it, which takes the hub, the runner and their secret.
func requireScriptsRun(t *testing.T, hub *hubproc.Hub) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "count")
	for _, args := range [][]string{
		{"init", folder, "--kind", "script"},
		{"publish", folder, "--namespace", "acme"},
		{"invoke", "acme/count", "--params", `{"text": "to be"}`},
	} {
		stdout, err := try(t, []string{"SKILLSHUB_URL=" + hub.URL, "SKILLSHUB_TOKEN=" + secret}, hubproc.Binary(t), args...)
		require.NoError(t, err, stdout)
	}
}

// requireKnown fails for a setting that the manual lacks, since the binary would ignore it.
func requireKnown(t *testing.T, env []string) {
	t.Helper()
	known := read(t, "../docs/operate/serving.md") + run(t, hubproc.Binary(t), "serve", "--help")
	for _, setting := range env {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "SKILLSHUB_") {
			flag := "`--" + strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name, "SKILLSHUB_"), "_", "-")) + "`"
			require.True(t, strings.Contains(known, name) || strings.Contains(known, flag), name)
		}
	}
}
