package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
)

func TestWatchActivatesEachChangeAndKeepsTheLastGoodOne(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	root := tree(t, map[string]string{
		"app/plugin.yaml":          "name: app\nversion: 1.0.0\nrequires: {acme/kit: ^1}\n",
		"app/skills/note/SKILL.md": skillText("note", "one"),
		"kit/plugin.yaml":          "name: kit\nversion: 1.0.0\n",
		"kit/skills/todo/SKILL.md": skillText("todo", "one"),
	})
	edit := func(text string) {
		require.NoError(t, os.Rename(save(t, "draft", text), filepath.Join(root, "kit/skills/todo/SKILL.md")))
	}
	watch := func() (await func(string), stop func()) {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		args := []string{"plugin", "watch", root, "--namespace", "acme", "--interval", "20ms", "--url", s.URL, "--token", s.Token}
		done := make(chan int, 1)
		go func() { done <- Run(ctx, &program{}, args, log, log, kong.Vars{"version": "1.2.3"}) }()
		await = func(text string) {
			hubtest.Eventually(t, "it says "+text, func() bool {
				said, _ := os.ReadFile(log.Name())
				return strings.Contains(string(said), text)
			})
		}
		return await, func() {
			cancel()
			assert.Equal(t, exitOK, <-done)
			assert.NoError(t, log.Close())
		}
	}
	await, stop := watch()
	await("acme/app@1.0.0 is active")
	edit(skillText("todo", "two"))
	await("acme/kit@1.0.1 is active")
	edit("---\nname: todo\n")
	await("does not end")
	assert.Equal(t, "1.0.1", s.Skill("acme/todo").Version)
	edit(skillText("todo", "three"))
	await("acme/kit@1.0.2 is active")
	stop()

	await, stop = watch()
	await("acme/kit@1.0.2 is active")
	stop()
}
