package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
)

func TestPluginCommands(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	folder := func(version string) string {
		return tree(t, map[string]string{
			"plugin.yaml":          "name: kit\nversion: " + version + "\n",
			"skills/todo/SKILL.md": skillText("todo", "Keep it short."),
			"hooks/tell.yaml":      "event: on_error\naction: {type: webhook, url: '" + s.Endpoint.URL + "'}",
		})
	}
	first := folder("1.0.0")
	assert.Contains(t, s.run(exitOK, "plugin", "stage", first, "--namespace", "acme", "--dry-run"), "passed its checks")
	assert.Contains(t, s.run(exitOK, "plugin", "list"), "No plugin is staged")
	assert.Contains(t, s.run(exitOK, "plugin", "stage", first, "--namespace", "acme"), "Staged acme/kit@1.0.0")
	assert.Contains(t, s.run(exitOK, "plugin", "stage", filepath.Join(first, "plugin.yaml"), "--namespace", "acme"), "staged already")
	assert.Contains(t, s.run(exitFailed, "plugin", "stage", folder("soon"), "--namespace", "acme"), "plugin.yaml: ")
	assert.Contains(t, s.run(exitOK, "plugin", "show", "acme/kit"), s.Endpoint.URL)

	s.run(exitUsage, "plugin", "activate", "acme/kit")
	s.run(exitOK, "plugin", "activate", "acme/kit@1.0.0")
	assert.Contains(t, s.run(exitFailed, "plugin", "rollback", "acme/kit"), "no earlier version")
	s.run(exitOK, "plugin", "stage", folder("1.1.0"), "--namespace", "acme")
	s.run(exitOK, "plugin", "activate", "acme/kit@1.1.0", "--namespaces", "ops.*")
	assert.Regexp(t, `acme/kit +1.1.0 +1.0.0 +2 +acme, ops\.\*`, s.run(exitOK, "plugin", "list"))
	assert.Contains(t, s.run(exitOK, "plugin", "rollback", "acme/kit"), "back to 1.0.0")
	assert.Equal(t, "1.0.0", s.Skill("acme/todo").Version)
	assert.Equal(t, []string{"acme/todo@1.1.0"}, parse[api.PluginVersion](t, s.run(exitOK, "plugin", "show", "acme/kit@1.1.0", "--json")).Skills)

	assert.Empty(t, parse[api.Plugin](t, s.run(exitOK, "plugin", "deactivate", "acme/kit", "--json")).Active)
	s.run(exitUsage, "plugin", "remove", "acme/kit@1.0.0")
	s.run(exitOK, "plugin", "remove", "acme/kit")
	s.run(exitFailed, "plugin", "show", "acme/kit")
}
