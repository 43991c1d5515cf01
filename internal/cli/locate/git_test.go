//go:build e2e

package locate

import (
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestE2EGitURLs(t *testing.T) {
	t.Parallel()
	repository := folderOf(t, fstest.MapFS{"todo.git/SKILL.md": text("x"), "todo.git/later.md": text("x")}) + "/todo.git"
	run := func(args string) string {
		command := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=test -c user.email=test@example.com "+args)...)
		command.Dir = repository
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		return strings.TrimSpace(string(output))
	}
	for _, args := range []string{"init", "add SKILL.md", "commit -m one", "tag v1", "add later.md", "commit -m two"} {
		run(args)
	}
	address := "file://" + repository
	assert.Equal(t, []string{" todo: SKILL.md later.md"}, describe(t, address))
	assert.Equal(t, []string{" todo: SKILL.md"}, describe(t, address+"#v1"))
	assert.Equal(t, []string{" todo: SKILL.md"}, describe(t, address+"#"+run("rev-parse v1")))
	assert.Contains(t, describe(t, address+"#gone")[0], "git could not fetch it")
}
