//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestE2EAShellReachesTheDemoAndThePinnedClients(t *testing.T) {
	t.Parallel()
	shell := NewShell(t, Demo(t))

	assert.Contains(t, shell.Run("skillshub", "discover", "what is a dollar worth in euros"), "get_exchange_rate")
	assert.Contains(t, shell.Run("skills", "--version"), "1.7.4")
	assert.Contains(t, shell.Run("clawhub", "--cli-version"), "0.23.3")
}

// pythonWith returns the path of a Python that has these pinned packages. Tests that run at once must not share the first.
func pythonWith(t *testing.T, pins ...string) string {
	t.Helper()
	install := exec.CommandContext(t.Context(), "clients/install-python", pins...)
	install.Stderr = t.Output()
	python, err := install.Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(python))
}
