package hubproc

import (
	"slices"
	"testing"
)

const runnerSecret = "SKILLSHUB_RUNNER_SECRET=runner-secret-for-tests"

// StartRunner returns a "skillshub runner" that is ready. It is stopped, killed and
// restarted as a hub is, and has no admin token.
func StartRunner(t testing.TB, options Options) *Hub {
	t.Helper()
	options.Env = slices.Concat([]string{runnerSecret}, options.Env)
	return start(t, "runner", options)
}

// WithRunner returns options for a hub that calls runner.
func (o Options) WithRunner(runner *Hub) Options {
	return Options{
		Flags: slices.Concat([]string{"--runner-url", runner.URL}, o.Flags),
		Env:   slices.Concat([]string{runnerSecret}, o.Env),
	}
}
