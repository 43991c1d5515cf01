package install

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

func (p project) publishTodo(version string, others ...bundle.File) *bundle.Bundle {
	p.t.Helper()
	described := bundle.File{Path: "SKILL.md", Data: []byte("---\nname: todo\ndescription: Does a thing.\n---\nGo.\n")}
	files, err := bundle.New("todo", append(others, described))
	require.NoError(p.t, err)
	_, err = p.Hub.Publish(p.t.Context(), files.Pack(), api.PublishOptions{Namespace: "a", Version: version})
	require.NoError(p.t, err)
	return files
}

func TestACheckoutIsNoEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.publishTodo("1.0.0",
		bundle.File{Path: "mixed.txt", Data: []byte("a\r\nb\n")},
		bundle.File{Path: "run.sh", Data: []byte("true\n"), Executable: true},
		bundle.File{Path: "icons/desktop.ini", Data: []byte("published")})
	for _, c := range []struct {
		name, content string
		mode          os.FileMode
		want          Condition
	}{
		{"mixed.txt", "a\r\nb\r\n", 0o644, Intact},
		{"mixed.txt", "a\nb\n", 0o644, Intact},
		{"mixed.txt", "a\r\nc\r\n", 0o644, Edited},
		{"mixed.txt", "a\r\nb\n", 0o755, Edited},
		{"run.sh", "true\n", 0o644, Intact},
		{"run.sh", "true\r\n", 0o644, Intact},
		{"._SKILL.md", "resource fork", 0o644, Intact},
		{"Desktop.ini", "view", 0o644, Intact},
		{"icons/desktop.ini", "mine", 0o644, Edited},
	} {
		require.NoError(t, os.RemoveAll(p.Lock.path("skills")))
		p.install("a/todo")
		p.write("skills/todo/"+c.name, c.content)
		require.NoError(t, os.Chmod(p.Lock.path("skills/todo/"+c.name), c.mode))
		listed, err := p.List(t.Context(), p.Lock.Entries)
		require.NoError(t, err)
		assert.Equal(t, c.want, listed[0].Files, "%+v", c)
	}
	p.write("skills/todo/mixed.txt", "a\r\nb\r\n")
	assert.Contains(t, p.restore(), "has local edits (icons/desktop.ini)")
}

func TestAVersionThatAddsAnExecutableBitIsInstalled(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	script := bundle.File{Path: "run.sh", Data: []byte("true\n")}
	p.publishTodo("1.0.0", script)
	p.install("a/todo")
	p.write("skills/todo/run.sh", "true\r\n")
	script.Executable = true
	next := p.publishTodo("1.1.0", script)
	assert.Equal(t, "replaced a/todo@1.1.0", p.update())
	p.holds("todo", next)
}
