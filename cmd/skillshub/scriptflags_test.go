package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/runner"
)

func TestSizes(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]size{"64KiB": 64 << 10, "512m": 512 << 20, "2 GB": 2 << 30, "512": 0, "0MiB": 0, "-1G": 0, "1.5G": 0} {
		var got size
		err := got.UnmarshalText([]byte(text))
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == 0, err != nil, text)
	}
}

func TestTheRunnersSecretIsRequiredAndKeptFromScripts(t *testing.T) {
	t.Setenv(runner.SecretVariable, "too short")
	assert.ErrorContains(t, (&runnerCommand{MaxScripts: 1}).Validate(), runner.SecretVariable)
	assert.ErrorContains(t, runnerFlags{"http://127.0.0.1:8081"}.checkRunner(), runner.SecretVariable)
	assert.NoError(t, runnerFlags{}.checkRunner())

	t.Setenv(runner.SecretVariable, "a-secret-of-enough-length\n")
	t.Setenv("COPY", "Bearer a-secret-of-enough-length")
	assert.NoError(t, runnerFlags{"http://127.0.0.1:8081"}.checkRunner())
	for _, name := range []string{runner.SecretVariable, "COPY"} {
		flags := scriptFlags{MaxTimeout: 1, MaxProcesses: 1, Env: []string{name}}
		assert.ErrorContains(t, flags.check(), "would show scripts the runner's secret")
	}
}
