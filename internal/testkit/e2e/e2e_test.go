//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestE2EAShellReachesTheDemoAndThePinnedClients(t *testing.T) {
	t.Parallel()
	shell := NewShell(t, Demo(t))

	assert.Contains(t, shell.Run("skillshub", "discover", "what is a dollar worth in euros"), "get_exchange_rate")
	assert.Contains(t, shell.Run("skills", "--version"), "1.7.4")
	assert.Contains(t, shell.Run("clawhub", "--cli-version"), "0.23.3")
}
