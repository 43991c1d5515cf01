package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/domain/health"
)

func TestWhateverAScriptDoesBecomesAnEnvelope(t *testing.T) {
	t.Parallel()
	const ok = `{"status": "ok", "result": null, "progress_url": "x"}`
	for _, test := range []struct {
		stdout  string
		exit    int
		stopped sandbox.Reason
		counts  health.Outcome
		says    string
	}{
		{stdout: ok + "\r\n", counts: health.Success},
		{stdout: `{"status": "error", "code": "NO_CITY", "message": "unknown"}`, exit: 1, counts: health.Refusal, says: "unknown"},
		{stdout: ok, exit: 3, counts: health.Failure, says: "exited with code 3"},
		{stdout: "\n", counts: health.Failure, says: "wrote nothing"},
		{stdout: "private\n" + ok, counts: health.Failure, says: "not one JSON envelope"},
		{stdout: `{"status": "private"}`, counts: health.Failure, says: `needs "status"`},
		{stdout: `{"status": "ok"}`, counts: health.Failure, says: `"result"`},
		{stdout: `{"status": "in_progress", "task_id": "1", "progress_url": "/"}`, counts: health.Failure, says: "outlives"},
		{stdout: ok, stopped: sandbox.Timeout, counts: health.Failure, says: "raise timeout"},
		{stopped: sandbox.Memory, counts: health.Failure, says: "memory"},
		{stopped: sandbox.Processes, counts: health.Failure, says: "processes"},
		{stopped: sandbox.Output, counts: health.Failure, says: "output"},
		{stopped: sandbox.Disk, counts: health.Failure, says: "working folder"},
	} {
		result := sandbox.Result{Stdout: []byte(test.stdout), Stderr: []byte("private\x00\xff\n"), ExitCode: test.exit, Stopped: test.stopped}
		outcome := outcomeOf(result, sandbox.Limits{}, false)
		assert.Equal(t, test.counts, health.Classify(outcome.Envelope.Status, outcome.Envelope.Code, nil), test)
		assert.Contains(t, outcome.Envelope.Message, test.says)
		assert.NotContains(t, outcome.Envelope.Message, "private")
		assert.Empty(t, outcome.Envelope.ProgressURL)
		assert.Equal(t, "private", outcome.Stderr)
		if test.counts == health.Failure {
			assert.Contains(t, outcomeOf(result, sandbox.Limits{}, true).Envelope.Message, "stderr ends: private")
		}
	}
}
