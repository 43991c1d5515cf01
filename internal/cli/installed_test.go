package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/cli/install"
)

func TestInstalledSkillsAreListedAndRemoved(t *testing.T) {
	t.Parallel()
	s, dir := newShell(t), filepath.Join(t.TempDir(), "skills")
	run := func(want int, args ...string) string { return s.run(want, append(args, "--dir", dir)...) }
	assert.Equal(t, "[]\n", run(exitOK, "list", "--json"))
	run(exitFailed, "remove", "todo", "--yes")
	assert.NoDirExists(t, dir)

	s.PublishFiles("team", map[string]string{"SKILL.md": skillText("base", "Shared.")}, "version=1.0.0")
	for _, name := range []string{"todo", "notes"} {
		text := strings.Replace(skillText(name, "Body."), "---\n", "---\ndependencies: [team/base]\n", 1)
		s.PublishFiles("team", map[string]string{"SKILL.md": text}, "version=1.0.0")
	}
	run(exitOK, "install", "team/todo@^1", "team/notes")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "todo", "mine.txt"), []byte("mine"), 0o600))
	assert.Regexp(t, `team/base +1.0.0 +\(dependency\) +intact.*\n.*latest +intact.*\nteam/todo +1.0.0 +\^1 +edited`, run(exitOK, "list"))

	assert.Contains(t, run(exitFailed, "remove", "base", "--yes"), "needs team/base")
	assert.Contains(t, run(exitFailed, "remove", "notes"), "--yes")
	assert.Contains(t, run(exitFailed, "remove", "notes", "todo", "--yes"), "local edits")
	assert.DirExists(t, filepath.Join(dir, "notes"))

	run(exitOK, "remove", "todo", "--yes", "--force")
	assert.NoDirExists(t, filepath.Join(dir, "todo"))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "notes")))
	assert.Regexp(t, `team/base .*intact.*\nteam/notes .*missing`, run(exitOK, "list"))

	s.Stop()
	assert.Contains(t, run(exitOK, "remove", "team/notes", "--yes"), "Removed team/base@1.0.0")
	left, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	require.Equal(t, []string{filepath.Join(dir, install.LockName)}, left)
	lock, err := os.ReadFile(left[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{"lock_version": 1, "skills": []}`, string(lock))
}

func TestInstallersHearOfADeprecation(t *testing.T) {
	t.Parallel()
	s, dir := newShell(t), t.TempDir()
	for _, name := range []string{"todo", "plans"} {
		s.PublishFiles("team", map[string]string{"SKILL.md": skillText(name, "Body.")}, "version=1.0.0")
	}
	assert.NotContains(t, s.run(exitOK, "install", "team/todo", "--dir", filepath.Join(dir, "skills")), "warning")
	s.run(exitOK, "deprecate", "team/todo", "--reason", "old", "--successor", "team/plans", "--yes")
	assert.Contains(t, s.run(exitOK, "update", "--dir", filepath.Join(dir, "skills")), "warning: it is deprecated (old): use team/plans")
	s.run(exitOK, "retire", "team/plans", "--yes")
	assert.NotContains(t, s.run(exitOK, "update", "--dir", filepath.Join(dir, "skills")), "team/plans")
	s.run(exitOK, "retire", "team/todo", "--reason", "done", "--yes")
}
