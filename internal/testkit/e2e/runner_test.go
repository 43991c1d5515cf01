//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

// evaluator runs the Python that a call gives it, and returns "result".
const evaluator = `import os, socket, time, urllib.request
def run(params):
    names = dict(globals())
    try:
        exec(params["code"], names)
    except OSError as error:
        return "failed: " + type(error).__name__
    return names.get("result")
`

// scriptHub is a hub and its runner, both the real program.
type scriptHub struct {
	t           *testing.T
	hub, runner *hubproc.Hub
}

func startScriptHub(t *testing.T, runner hubproc.Options) scriptHub {
	t.Helper()
	s := scriptHub{t: t, runner: hubproc.StartRunner(t, runner)}
	s.hub = hubproc.Start(t, hubproc.Options{}.WithRunner(s.runner))
	return s
}

func (s scriptHub) publish(name, fields string) {
	s.t.Helper()
	published, err := s.hub.Admin().Publish(s.t.Context(), hubtest.Zip(map[string]string{
		"main.py":    evaluator,
		"skill.yaml": "name: " + name + "\ndescription: Runs Python.\nentry: main.py\nparams: [{name: code, type: string, required: true}]\n" + fields,
	}), api.PublishOptions{Namespace: "acme"})
	require.NoError(s.t, err)
	require.Equal(s.t, "0.1.0", published.Version)
}

func (s scriptHub) trust(name, trust string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPut, s.hub.URL+"/v1/skills/acme/"+name+"/versions/0.1.0/trust", strings.NewReader(trust))
	require.NoError(s.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + s.hub.AdminToken}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	require.Equal(s.t, http.StatusOK, response.StatusCode)
}

// eval returns the result as JSON, or else the code and the message. Its context claims to be a smoke invoke's.
func (s scriptHub) eval(name, code string, args ...any) string {
	params, _ := json.Marshal(map[string]string{"code": fmt.Sprintf(code, args...)})
	reply, err := s.hub.Admin().Invoke(s.t.Context(), "acme", name, "", api.GatewayRequest{Params: params, Context: map[string]any{"mode": api.ModeSmoke}})
	if reply == nil {
		return err.Error()
	} else if err != nil {
		return reply.Code + ": " + reply.Message
	}
	return string(reply.Result)
}

// sharedFolder is open to the sandbox's user, which t.TempDir is not.
func sharedFolder(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "skillshub-shared-")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(folder)) })
	require.NoError(t, os.Chmod(folder, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "note"), []byte("hello"), 0o644))
	return folder
}

func TestE2EAScriptGetsWhatItDeclaresAndIsTrustedWith(t *testing.T) {
	t.Parallel()
	readable, writable, private := sharedFolder(t), sharedFolder(t), sharedFolder(t)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }))
	defer listener.Close()
	s := startScriptHub(t, hubproc.Options{
		Flags: []string{"--read", readable, "--env", "REGION", "--writable", "out=" + writable, "--endpoint-allow", "127.0.0.1"},
		Env:   []string{"REGION=eu"},
	})
	s.publish("plain", "timeout: 60")
	s.publish("declared", "timeout: 60\npermissions: [files.read, env.read, network.http]")
	const (
		read    = `result = open(%q + "/note").read()`
		fetch   = `result = urllib.request.urlopen(%q).read().decode()`
		write   = `with open(os.environ.get("SKILL_FOLDER_OUT", %q) + "/made", "w") as f: result = f.write("hi")`
		environ = `result = dict(os.environ)`
	)

	assert.Contains(t, s.eval("plain", read, readable), "failed")
	assert.Contains(t, s.eval("plain", fetch, listener.URL), "failed")
	assert.NotContains(t, s.eval("plain", environ), "REGION")
	assert.Contains(t, s.eval("plain", write, writable), "failed")

	assert.Equal(t, `"hello"`, s.eval("declared", read, readable))
	assert.Equal(t, `"hello"`, s.eval("declared", fetch, listener.URL))
	assert.Contains(t, s.eval("declared", environ), `"REGION":"eu"`)
	assert.Contains(t, s.eval("declared", read, private), "failed")
	assert.Contains(t, s.eval("declared", write, readable), "failed")

	s.trust("plain", `{"level": "writable", "folders": ["out"]}`)
	assert.Equal(t, "2", s.eval("plain", write, writable))
	assert.FileExists(t, filepath.Join(writable, "made"))
	assert.Contains(t, s.eval("plain", read, private), "failed")

	s.trust("plain", `{"level": "subprocess"}`)
	assert.Equal(t, `"hello"`, s.eval("plain", read, private))
	for _, name := range []string{"plain", "declared"} {
		assert.Contains(t, s.eval(name, environ), "SKILL_DIR")
		assert.NotContains(t, s.eval(name, environ), "runner-secret")
	}
	assert.NotContains(t, s.hub.Output()+s.runner.Output(), "runner-secret")
}

func TestE2ERunawayScriptsAreStoppedAndTheRunnerCarriesOn(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	listener := httptest.NewUnstartedServer(http.NotFoundHandler())
	listener.Config.ConnState = func(net.Conn, http.ConnState) { reached.Add(1) }
	listener.Start()
	defer listener.Close()
	s := startScriptHub(t, hubproc.Options{Flags: []string{"--max-memory", "128MiB", "--max-processes", "32"}})
	s.publish("plain", "timeout: 60")
	s.publish("online", "timeout: 60\npermissions: [network.http]")
	s.publish("hasty", "timeout: 2")

	// The scripts that fork and eat have ceilings of their own, in case the runner's fail.
	for _, test := range []struct{ skill, code, want string }{
		{"plain", fmt.Sprintf(`open(%q + "/note")`, sharedFolder(t)), "failed: FileNotFoundError"},
		{"plain", fmt.Sprintf(`socket.create_connection(("127.0.0.1", %d))`, listener.Listener.Addr().(*net.TCPAddr).Port), "failed: "},
		{"online", fmt.Sprintf(`urllib.request.urlopen(%q)`, listener.URL), "failed: "},
		{"plain", "for _ in range(300):\n try:\n  if os.fork() == 0: break\n except OSError: pass\ntime.sleep(50)", "INTERNAL: the script was stopped at its limit of 32 processes"},
		{"plain", "held = [b'x' * 2**24 for _ in range(64)]\ntime.sleep(50)", "INTERNAL: the script was stopped at its limit of 128 MiB of memory"},
		{"plain", "for _ in range(64): print('x' * 2**20)", "INTERNAL: the script was stopped at its limit of 4194304 bytes"},
		{"hasty", "while True: time.sleep(1)", "SKILL_TIMEOUT"},
	} {
		assert.Contains(t, s.eval(test.skill, "%s", test.code), test.want)
		assert.Equal(t, "42", s.eval("plain", "result = 42"))
	}
	assert.Zero(t, reached.Load())

	assert.Equal(t, "INTERNAL: the script exited with code 1; the runner's log has its stderr, under the request id",
		s.eval("plain", "raise ValueError('for the log')"))
	s.runner.Await("ValueError: for the log")
}

func TestE2EARunnerFinishesItsScriptsBeforeItStops(t *testing.T) {
	t.Parallel()
	arrived, proceed := make(chan struct{}), make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(arrived); <-proceed }))
	defer gate.Close()
	s := startScriptHub(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})
	s.publish("slow", "timeout: 60\npermissions: [network.http]")
	result, exit := make(chan string, 1), make(chan int, 1)
	go func() { result <- s.eval("slow", "result = urllib.request.urlopen(%q).status", gate.URL) }()
	select {
	case <-arrived:
	case early := <-result:
		require.Fail(t, "the script ended early", early)
	}
	go func() { exit <- s.runner.Stop() }()
	s.runner.Await("draining")
	close(proceed)
	assert.Equal(t, "200", <-result)
	assert.Zero(t, <-exit)

	assert.Contains(t, s.eval("slow", "result = 1"), "SKILL_UNREACHABLE")
	s.runner.Restart()
	assert.Equal(t, "1", s.eval("slow", "result = 1"))
}

func TestE2EWithNoSandboxOnlyTrustedScriptsRun(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{Env: []string{"PATH=" + t.TempDir()}})
	s.publish("plain", "timeout: 60")
	assert.Regexp(t, "no working sandbox.*bubblewrap", s.eval("plain", "result = 1"))
	s.trust("plain", `{"level": "subprocess"}`)
	assert.Equal(t, "1", s.eval("plain", "result = 1"))
}

func TestE2ETheScaffoldRunsLocallyAndOnAHub(t *testing.T) {
	t.Parallel()
	s, folder := startScriptHub(t, hubproc.Options{}), filepath.Join(t.TempDir(), "count")
	command := func(exit int, args ...string) string {
		cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `umask 077; exec "$0" "$@"`, hubproc.Binary(t)}, args...)...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SKILLSHUB_URL=" + s.hub.URL, "SKILLSHUB_TOKEN=" + s.hub.AdminToken}
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, exit, cmd.ProcessState.ExitCode(), "%s", output)
		return string(output)
	}
	assert.Contains(t, command(1, "run", folder), folder)
	command(0, "init", folder, "--kind", "script")
	assert.Contains(t, command(0, "run", folder, "--params", `{"text": "to be"}`), `"words": 2`)
	assert.Contains(t, command(1, "run", folder, "--params", `{"text": " "}`), "EMPTY_TEXT")
	assert.Contains(t, command(1, "run", folder), "INVALID_PARAM")
	command(0, "publish", folder, "--namespace", "acme")
	assert.Contains(t, command(0, "invoke", "acme/count", "--params", `{"text": "to be"}`), `"words": 2`)

	require.NoError(t, os.WriteFile(filepath.Join(folder, "main.py"), []byte("import nothing_such\n"), 0o600))
	assert.Contains(t, command(1, "run", folder, "--params", `{"text": "x"}`), "No module named 'nothing_such'")
	assert.Contains(t, command(1, "publish", folder, "--namespace", "acme"), "No module named 'nothing_such'")
}
