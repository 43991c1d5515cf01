// Package transporttest is the test suite that every transport must pass, against a real skill of its kind.
package transporttest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

// The suite's skill takes {"text": ...} and returns it, except for these texts.
const (
	// Refuse is answered with an error whose code is RefusalCode.
	Refuse      = "refuse"
	RefusalCode = "NO_THANKS"
	// Hang is never answered.
	Hang = "hang"
	// Task starts a task that returns the params, if the kind has tasks.
	Task = "task"
)

// Manifest describes the suite's skill. fields are more members of its "skill" object, each ending in a comma.
func Manifest(t *testing.T, fields string) *manifest.Manifest {
	t.Helper()
	const text = `{"type": "object", "required": ["text"], "properties": {"text": {"type": "string"}}}`
	m, err := manifest.Compile([]byte(`{"skill": {` + fields + `"namespace": "acme", "name": "echo", "version": "1.0.0",
		"timeout_ms": 60000, "errors": [{"code": "` + RefusalCode + `"}], "input_schema": ` + text + `, "output_schema": ` + text + `}}`))
	require.NoError(t, err)
	return m
}

// Skill is the suite's skill, and the transport that reaches it.
type Skill struct {
	transport.Transport
	transport.Target
}

// Suite holds what a transport is tested on.
type Suite struct {
	// Up is running. Down is the same skill, at an address that refuses connections.
	Up, Down Skill
	// HasTasks is true if skills of the kind can answer "in_progress".
	HasTasks bool
	// Code is the code of every refusal, for a kind whose skills have no codes of their own.
	Code api.Code
}

// Run runs the suite.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	t.Run("a result arrives unchanged", s.result)
	t.Run("a skill's error is a reply", s.refusal)
	t.Run("a timeout may have acted", s.timeout)
	t.Run("cancelling is not a failure", s.cancel)
	t.Run("an unreachable skill has not acted", s.unreachable)
	t.Run("a task is polled to its result", s.poll)
	t.Run("verify tells up from down", s.verify)
}

func (s Skill) call(ctx context.Context, text string, timeout time.Duration) (transport.Reply, error) {
	params, _ := json.Marshal(map[string]string{"text": text}) // strings always encode
	return s.Invoke(ctx, s.Target, transport.Call{Request: api.InvokeRequest{RequestID: "r1", Params: params}, Timeout: timeout})
}

func (s Suite) result(t *testing.T) {
	reply, err := s.Up.call(t.Context(), "<é> ../?#\n\"", time.Minute)
	require.NoError(t, err)
	assert.Equal(t, api.StatusOK, reply.Status, reply.Message)
	assert.Equal(t, http.StatusOK, reply.HTTPStatus)
	assert.JSONEq(t, `{"text": "<é> ../?#\n\""}`, string(reply.Result))
}

func (s Suite) refusal(t *testing.T) {
	reply, err := s.Up.call(t.Context(), Refuse, time.Minute)
	require.NoError(t, err)
	assert.Equal(t, api.StatusError, reply.Status)
	assert.Equal(t, cmp.Or(string(s.Code), RefusalCode), reply.Code)
}

// timeout accepts both ways to report one: by the far end, or by the transport.
func (s Suite) timeout(t *testing.T) {
	reply, err := s.Up.call(t.Context(), Hang, time.Second)
	if err == nil {
		assert.Equal(t, api.StatusTimeout, reply.Status)
	} else {
		assert.True(t, requireFailure(t, err, api.ReasonTimeout).Sent)
	}
}

func (s Suite) cancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, cancel).Stop()
	_, err := s.Up.call(ctx, Hang, time.Minute)
	require.ErrorIs(t, err, context.Canceled)
}

func (s Suite) unreachable(t *testing.T) {
	_, err := s.Down.call(t.Context(), "hello", time.Minute)
	assert.False(t, requireFailure(t, err, api.ReasonUnreachable).Sent)
}

func (s Suite) poll(t *testing.T) {
	if !s.HasTasks {
		// The gateway gives up on a task that is not found, and waits for any other failure to pass.
		_, err := s.Up.Poll(t.Context(), s.Up.Target, "", time.Minute)
		requireFailure(t, err, api.ReasonNotFound)
		return
	}
	started, err := s.Up.call(t.Context(), Task, time.Minute)
	require.NoError(t, err)
	require.Equal(t, api.StatusInProgress, started.Status)
	ended, err := s.Up.Poll(t.Context(), s.Up.Target, started.ProgressURL, time.Minute)
	require.NoError(t, err)
	assert.JSONEq(t, `{"text": "task"}`, string(ended.Result))
}

func (s Suite) verify(t *testing.T) {
	assert.False(t, s.Up.VerifyMayAct(s.Up.Manifest), "the skill requires a param, so it can be checked without acting")
	for _, check := range []transport.Check{transport.Probe, transport.Full} {
		report, err := s.Up.Verify(t.Context(), s.Up.Target, check)
		require.NoError(t, err)
		assert.NotEmpty(t, report.Level)
		assert.False(t, report.Inconclusive)

		report, err = s.Down.Verify(t.Context(), s.Down.Target, check)
		problem, ok := errors.AsType[*api.Problem](err)
		require.True(t, ok, "got %v", err)
		assert.Equal(t, api.CodeSmokeFailed, problem.Code)
		assert.Equal(t, api.ReasonUnreachable, problem.Reason)
		assert.False(t, report.Inconclusive)
	}
}

func requireFailure(t *testing.T, err error, reason string) outbound.Failure {
	t.Helper()
	failure, ok := errors.AsType[*outbound.Failure](err)
	require.True(t, ok, "got %v", err)
	assert.Equal(t, reason, failure.Reason, failure.Message)
	return *failure
}
