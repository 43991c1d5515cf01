package cli

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// park calls a dangerous skill with a new token, and returns that token and the task's id.
func (s shell) park(params string) (token, id string) {
	s.t.Helper()
	token = s.With(api.ScopeInvoke).Token
	code, stdout, stderr := execute(s.t, "invoke", "ops/wipe", "-p", params, "--no-wait", "--url", s.URL, "--token", token)
	require.Equal(s.t, exitOK, code, stderr)
	id = strings.TrimSpace(stdout)
	assert.Contains(s.t, stderr, "waiting for approval")
	assert.Contains(s.t, stderr, "skillshub approval approve "+id)
	return token, id
}

func dangerousShell(t *testing.T) shell {
	t.Helper()
	s := newShell(t)
	s.Publish(hubtest.Manifest("ops/wipe").With("category", "dangerous"))
	return s
}

func TestAnApprovedCallIsMadeAsItWasShown(t *testing.T) {
	t.Parallel()
	s := dangerousShell(t)
	_, id := s.park(`{"text": "a\u202eb\u001b[2K"}`)
	assert.Regexp(t, id+` +pending +ops/wipe@1.0.0`, s.run(exitOK, "approval", "list"))
	assert.Contains(t, s.run(exitOK, "approval", "show", id), `"a\u202eb\u001b[2K"`)

	assert.Contains(t, s.run(exitOK, "approval", "approve", id), "ops/wipe@1.0.0 is approved")
	reply := parse[api.GatewayReply](t, s.stdout("task", id, "--json"))
	assert.JSONEq(t, `{"text": "a\u202eb\u001b[2K"}`, string(reply.Result))
	assert.Contains(t, s.run(exitFailed, "approval", "reject", id), "already approved")
	assert.Contains(t, s.run(exitOK, "approval", "list"), "No call")
	assert.Contains(t, s.run(exitUsage, "approval", "approve", ""), "it is empty")
}

func (s shell) stdout(args ...string) string {
	s.t.Helper()
	code, stdout, stderr := execute(s.t, append(args, "--url", s.URL, "--token", s.Token)...)
	require.Equal(s.t, exitOK, code, stderr)
	return stdout
}

func TestARejectedCallerReadsTheReason(t *testing.T) {
	t.Parallel()
	s := dangerousShell(t)
	_, id := s.park(`{"text": "x"}`)
	_, newest := s.park(`{"text": "y"}`)
	s.run(exitOK, "approval", "reject", id, "--reason", "not on a Friday")
	assert.Contains(t, s.run(exitFailed, "task", id), "not on a Friday")
	assert.Regexp(t, `Reason +not on a Friday`, s.run(exitOK, "approval", "show", id))
	assert.Len(t, parse[[]api.Approval](t, s.stdout("approval", "list", "--state", "all", "--json")), 2)

	cut := s.run(exitOK, "approval", "list", "--state", "all", "-n", "1")
	assert.Contains(t, cut, newest)
	assert.Contains(t, cut, "raise --limit")
	assert.NotContains(t, cut, id)
}

// interruptOnWrite presses Ctrl-C as soon as a command prints.
type interruptOnWrite struct {
	strings.Builder
	interrupt func()
}

func (w *interruptOnWrite) Write(text []byte) (int, error) {
	w.interrupt()
	return w.Builder.Write(text)
}

func TestTaskSaysThatItWaitsForApproval(t *testing.T) {
	t.Parallel()
	s := dangerousShell(t)
	token, id := s.park(`{"text": "x"}`)
	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	defer interrupt()
	screen := &interruptOnWrite{interrupt: interrupt}
	assert.Equal(t, exitFailed, Run(ctx, &program{}, []string{"task", id, "--url", s.URL, "--token", token}, screen, screen, nil))
	assert.Regexp(t, `(?s)waiting for approval.*the task goes on`, screen.String())
}
