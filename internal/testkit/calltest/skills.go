// Package calltest has what the tests of the call path share: skills that misbehave
// on cue, calls to them, and checks of the envelope.
package calltest

import (
	"net/http"
	"sync"
	"testing"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/hubtest"
)

// Start starts a hub, for a test that runs in parallel.
func Start(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	return hubtest.Start(t, options...)
}

// With sets the gateway's settings.
func With(settings gateway.Settings) hubtest.Option {
	return func(c *hub.Config) { c.Gateway = settings }
}

// Acting is a skill that is not idempotent, with more time than a busy machine could take.
func Acting(ref string) hubtest.Draft { return hubtest.Manifest(ref).With("timeout_ms", 20_000) }

// Idempotent is Acting for a skill that is safe to call twice.
func Idempotent(ref string) hubtest.Draft { return Acting(ref).With("idempotent", true) }

// Dangerous makes calls to a skill wait for approval.
func Dangerous(draft hubtest.Draft) hubtest.Draft { return draft.With("category", "dangerous") }

// Reviewer gives a skill the capability "review".
func Reviewer(draft hubtest.Draft) hubtest.Draft {
	return draft.With("capabilities", []string{"review"})
}

// FallingTo gives a skill these skills as its steps, and then a prompt.
func FallingTo(draft hubtest.Draft, skills ...string) hubtest.Draft {
	var steps []api.FallbackStep
	for _, id := range skills {
		steps = append(steps, api.FallbackStep{Skill: id})
	}
	return draft.With("fallback", append(steps, api.FallbackStep{Prompt: "Review {{params.text}}."}))
}

// Serve publishes a skill on a server of its own.
func Serve(t *testing.T, h *hubtest.Hub, draft hubtest.Draft) *hubtest.Endpoint {
	t.Helper()
	endpoint := hubtest.NewEndpoint(t).Play(func(w http.ResponseWriter, call hubtest.Call) {
		// On a kept connection, the hub could not know that a stopped skill got nothing.
		w.Header().Set("Connection", "close")
		hubtest.Echo(w, call)
	})
	h.Publish(draft.With("endpoint", endpoint.URL))
	return endpoint
}

// Invoked leaves out smoke calls and polls.
func Invoked(endpoint *hubtest.Endpoint) (calls []hubtest.Call) {
	for _, call := range endpoint.Calls() {
		if call.Request.Header.Get(api.HeaderDepth) != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

// AwaitCalls waits until a skill has been invoked count times.
func AwaitCalls(t *testing.T, endpoint *hubtest.Endpoint, count int) {
	t.Helper()
	hubtest.Eventually(t, "the skill is called", func() bool { return len(Invoked(endpoint)) >= count })
}

// Crash answers as a broken skill does.
var Crash = FailWith(http.StatusInternalServerError, api.CodeInternal)

// Done ends a task with the text "done".
var Done = hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"text": "done"}}`)

// FailWith answers with an error.
func FailWith(status int, code api.Code) hubtest.Script {
	return hubtest.Answer(status, api.Envelope{Status: api.StatusError, Code: string(code), Message: "it went wrong"})
}

// Working answers that a task is in progress at url.
func Working(url string, progress float64) hubtest.Script {
	return hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusInProgress, TaskID: "inner", ProgressURL: url, Progress: &progress})
}

// Stall makes an endpoint hold its calls until release.
func Stall(t *testing.T, endpoint *hubtest.Endpoint) (release func()) {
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
