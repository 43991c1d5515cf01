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

// It changes the working folder, so it cannot run beside others.
func TestAProjectIsRestoredFromItsLock(t *testing.T) {
	sh := newShell(t)
	publish := func(version string) {
		sh.PublishFiles("team", map[string]string{"SKILL.md": skillText("todo", version)}, "version="+version)
	}
	publish("1.0.0")
	t.Chdir(t.TempDir())
	assert.Contains(t, sh.run(exitFailed, "install"), "names no skill")
	assert.Equal(t, "Installed team/todo@1.0.0 in .agents/skills/todo\n", sh.run(exitOK, "install", "team/todo@^1", "--agent", "codex"))
	lock, err := os.ReadFile(install.LockName)
	require.NoError(t, err)
	assert.NotContains(t, string(lock), sh.Token)

	publish("1.1.0")
	publish("2.0.0")
	t.Chdir(tree(t, map[string]string{install.LockName: string(lock)}))
	assert.Equal(t, "Installed team/todo@1.0.0 in .agents/skills/todo\n", sh.run(exitOK, "install"))
	assert.Contains(t, sh.run(exitOK, "update", "todo"), "from 1.0.0 to 1.1.0")
	assert.Contains(t, sh.run(exitOK, "install", "team/todo"), "team/todo@1.1.0 is up to date in .agents/skills/todo")
	assert.Contains(t, sh.run(exitOK, "install", "team/todo@latest"), "from 1.1.0 to 2.0.0")
	assert.Contains(t, sh.run(exitFailed, "update", "other"), `has no "other"`)

	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("HERMES_HOME", "")
	sh.run(exitOK, "install", "--global", "--agent", "hermes")
	assert.FileExists(t, filepath.Join(home, ".hermes/skills/todo/SKILL.md"))
	assert.FileExists(t, filepath.Join(home, ".hermes/skills", install.LockName))

	report := parse[map[string][]map[string]any](t, sh.run(exitFailed, "install", "team/todo", "team/gone", "--json"))
	assert.Equal(t, "unchanged", report["changes"][0]["action"])
	assert.Equal(t, "team/gone", report["failures"][0]["skill"])
	for _, args := range [][]string{{"todo"}, {"team/todo@soon"}, {"--agent", "vi"}, {"--dir", "x", "--global"}} {
		sh.run(exitUsage, append([]string{"install"}, args...)...)
	}
}

func TestInstallWatchesTheSigner(t *testing.T) {
	t.Parallel()
	sh, dir := newShell(t), "--dir="+t.TempDir()
	sh.Put("/v1/namespaces/team", map[string]any{})
	first, _ := sh.signer("team")
	second, secondID := sh.signer("team")
	publish := func(body string, flags ...string) {
		sh.run(exitOK, append([]string{"publish", tree(t, map[string]string{"SKILL.md": skillText("todo", body)}), "--namespace", "team"}, flags...)...)
	}
	publish("one", "--sign", first)
	assert.Contains(t, sh.run(exitOK, "install", "team/todo", dir, "--require-signature"), "signed by SHA256:")

	publish("two")
	assert.Contains(t, sh.run(exitFailed, "update", dir, "--force"), "is not signed, but skillshub.lock has it signed by")
	assert.Contains(t, sh.run(exitFailed, "update", dir, "--accept-signer", "--require-signature"), "--require-signature is set")

	publish("three", "--sign", second)
	assert.Contains(t, sh.run(exitFailed, "update", dir), "--accept-signer")
	sh.run(exitOK, "update", dir, "--accept-signer")
	sh.run(exitOK, "install", dir)

	sh.run(exitOK, "key", "revoke", "team", secondID)
	assert.Contains(t, sh.run(exitFailed, "install", dir, "--force", "--accept-signer"), "revoked")
}

func TestLineEndsAreNotAnEdit(t *testing.T) {
	t.Parallel()
	sh, root := newShell(t), t.TempDir()
	dir := "--dir=" + root
	publish := func(body string) {
		sh.PublishFiles("team", map[string]string{"SKILL.md": skillText("todo", body), "a.bat": "a\r\n", "b.bat": "b\r\n", "c.bin": "\x00\n"})
	}
	write := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(root, "todo", name), []byte(content), 0o600))
	}
	publish("one")
	sh.run(exitOK, "install", "team/todo", dir)
	write("SKILL.md", strings.ReplaceAll(skillText("todo", "one"), "\n", "\r\n"))
	write("b.bat", "b\n")
	assert.NotContains(t, sh.run(exitOK, "update", dir), "edits")
	assert.Contains(t, sh.run(exitOK, "install", dir), "up to date")

	publish("two")
	write("c.bin", "\x00\r\n")
	assert.Contains(t, sh.run(exitFailed, "update", dir), "has local edits (c.bin)")
	write("c.bin", "\x00\n")
	assert.Contains(t, sh.run(exitOK, "update", dir), "from 0.1.0 to 0.1.1")
}
