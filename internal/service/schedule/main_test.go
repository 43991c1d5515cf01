package schedule_test

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type fields = map[string]any

// start runs a hub with the skill acme/report, which is not idempotent.
func start(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	h := hubtest.Start(t, options...)
	h.Publish(hubtest.Manifest("acme/report").With("timeout_ms", 30_000))
	return h
}

// spec calls acme/report every minute, unless changed.
func spec(changes fields) fields {
	all := fields{"cron": "* * * * *", "skill": "acme/report", "params": fields{"text": "hello"}}
	maps.Copy(all, changes)
	return all
}

func put(c *hubtest.Caller, name string, changes fields) api.Schedule {
	return hubtest.Decode[api.Schedule](c.Put("/v1/schedules/"+name, spec(changes)).Want(http.StatusOK))
}

func runNow(c *hubtest.Caller, name string) api.Run {
	return hubtest.Decode[api.Run](c.Post("/v1/schedules/"+name+"/runs", nil).Want(http.StatusAccepted))
}

// history is oldest first.
func history(t *testing.T, c *client.Client, name string) []api.Run {
	t.Helper()
	runs, err := client.Collect(c.Runs(t.Context(), name))
	require.NoError(t, err)
	slices.Reverse(runs)
	return runs
}

func awaitRuns(t *testing.T, c *hubtest.Caller, name string, holds func([]api.Run) bool) (runs []api.Run) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the history of %s ends: %+v", name, runs[max(0, len(runs)-5):])
		}
	}()
	hubtest.Eventually(t, "the history is as expected", func() bool {
		runs = history(t, c.Client, name)
		return holds(runs)
	})
	return runs
}

// await waits until the history has exactly these statuses.
func await(t *testing.T, c *hubtest.Caller, name string, statuses ...string) []api.Run {
	t.Helper()
	return awaitRuns(t, c, name, func(runs []api.Run) bool {
		return slices.EqualFunc(runs, statuses, func(run api.Run, status string) bool { return run.Status == status })
	})
}

func scheduled(endpoint *hubtest.Endpoint) []hubtest.Call {
	return slices.DeleteFunc(endpoint.Calls(), func(call hubtest.Call) bool { return call.Context["source"] != "cron" })
}

func awaitCalls(t *testing.T, endpoint *hubtest.Endpoint, count int) {
	t.Helper()
	hubtest.Eventually(t, "the skill is called", func() bool { return len(scheduled(endpoint)) >= count })
}

// stall makes an endpoint hold its calls until release.
func stall(t *testing.T, endpoint *hubtest.Endpoint) (release func()) {
	t.Helper()
	gate := make(chan struct{})
	release = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		<-gate
		hubtest.Echo(w, call)
	})
	return release
}

var crash = hubtest.Answer(http.StatusInternalServerError, api.Envelope{Status: api.StatusError, Code: "BROKEN", Message: "it went wrong"})
