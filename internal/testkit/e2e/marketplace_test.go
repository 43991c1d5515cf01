//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

// Claude Code installs only from a public HTTPS address, so this stops short of an install, and never uses that URL.
func TestE2EClaudeCodeAddsANamespaceAsAMarketplace(t *testing.T) {
	t.Parallel()
	hub := hubproc.Start(t, hubproc.Options{Flags: []string{"--public-url", "https://hub.example/skills"}})
	shell := NewShell(t, hub)
	plugins := 0
	for namespace, names := range map[string][]string{
		"team.my_tools":   {"sky", "get_rate", "_odd__one", "claude", "claude-api", "cc-plugin-x", "my-official-anthropic"},
		"healthcare":      {"sky"},
		"claude-official": {"sky"},
	} {
		for _, name := range names {
			uploadSkill(t, hub, namespace+"&name="+name, map[string]string{"SKILL.md": hubtest.SkillMD("sky", "Tells the weather.", "Look up.")})
		}
		plugins += len(names)
		address, file := hub.URL+"/s/"+namespace+"/marketplace.json", filepath.Join(t.TempDir(), "marketplace.json")
		require.NoError(t, os.WriteFile(file, []byte(page(t, address)), 0o600))
		assert.Contains(t, shell.Run("claude", "plugin", "validate", "--strict", file), "Validation passed")
		shell.Run("claude", "plugin", "marketplace", "add", address)
	}

	offered := gjson.Get(shell.Run("claude", "plugin", "list", "--available", "--json"), "available.#.pluginId")
	assert.Len(t, offered.Array(), plugins)
	assert.Contains(t, offered.Raw, `"get-rate@skillshub-team.my_tools"`)
}
