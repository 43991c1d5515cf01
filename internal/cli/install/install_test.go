package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// project is a lock file and a real hub.
type project struct {
	*Installer
	t   *testing.T
	hub *hubtest.Hub
}

func newProject(t *testing.T) project {
	t.Helper()
	hub := hubtest.Start(t)
	lock, err := OpenLock(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, lock.Close()) })
	return project{&Installer{Hub: hub.Client, Lock: lock}, t, hub}
}

func (p project) publish(ref string, needs ...string) *bundle.Bundle {
	p.t.Helper()
	release, err := skill.ParseDependency(ref)
	require.NoError(p.t, err)
	text := "\ufeff---\r\nname: " + release.ID.Name + "\r\ndescription: Does a thing.\r\n"
	if len(needs) > 0 {
		text += `dependencies: ["` + strings.Join(needs, `", "`) + "\"]\r\n"
	}
	files, err := bundle.New(release.ID.Name, []bundle.File{
		{Path: "SKILL.md", Data: []byte(text + "---\r\n" + ref)},
		{Path: "脚本/run.sh", Data: []byte("#!/bin/sh\n\xff"), Executable: true},
	})
	require.NoError(p.t, err)
	_, err = p.hub.Client.Publish(p.t.Context(), files.Pack(), api.PublishOptions{Namespace: release.ID.Namespace, Version: release.Range.String()})
	require.NoError(p.t, err)
	return files
}

func (p project) install(refs ...string) string {
	p.t.Helper()
	wanted := make([]Want, len(refs))
	for i, ref := range refs {
		var err error
		wanted[i], err = ParseWant(ref)
		require.NoError(p.t, err)
	}
	return summary(p.Install(p.t.Context(), "skills", wanted))
}

func (p project) update(names ...string) string {
	p.t.Helper()
	entries, err := Select(p.Lock.Entries, names)
	require.NoError(p.t, err)
	return summary(p.Update(p.t.Context(), entries))
}

func (p project) restore() string { return summary(p.Restore(p.t.Context(), p.Lock.Entries, "")) }

func (p project) holds(folder string, want *bundle.Bundle) {
	p.t.Helper()
	got, err := bundle.FromFS(os.DirFS(p.Lock.path("skills/"+folder)), folder)
	require.NoError(p.t, err)
	assert.Equal(p.t, want.Files, got.Files)
}

func (p project) write(name, content string) {
	p.t.Helper()
	require.NoError(p.t, os.MkdirAll(filepath.Dir(p.Lock.path(name)), 0o755))
	require.NoError(p.t, os.WriteFile(p.Lock.path(name), []byte(content), 0o644))
}

func summary(report Report) string {
	var lines []string
	for _, change := range report.Changes {
		lines = append(lines, string(change.Action)+" "+change.Skill+"@"+change.Version)
	}
	for _, failure := range report.Failures {
		lines = append(lines, "failed "+failure.Skill+": "+failure.Err.Error())
	}
	return strings.Join(lines, "; ")
}

func TestNamesakesNeverMix(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	first, second := p.publish("a/todo@1.0.0"), p.publish("b/todo@1.0.0")
	assert.Equal(t, "installed a/todo@1.0.0; installed b/todo@1.0.0", p.install("a/todo", "b/todo"))
	p.holds("b--todo", second)
	second = p.publish("b/todo@1.1.0")
	assert.Equal(t, "unchanged a/todo@1.0.0; replaced b/todo@1.1.0", p.update())
	p.holds("todo", first)
	p.holds("b--todo", second)
	script, err := p.Hub.File(t.Context(), "b", "todo", "1.1.0", "脚本/run.sh")
	require.NoError(t, err)
	assert.Equal(t, second.File("脚本/run.sh").Data, script)
	_, err = Select(p.Lock.Entries, []string{"todo"})
	assert.ErrorContains(t, err, "give the namespace too")
}

func TestWorkIsNotOverwritten(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.publish("a/base@1.0.0")
	p.publish("a/todo@1.0.0", "a/base")
	p.write("skills/todo/mine.txt", "mine")
	assert.Contains(t, p.install("a/todo"), "did not install it")
	left, err := os.ReadDir(p.Lock.path("skills"))
	require.NoError(t, err)
	assert.Len(t, left, 1, "neither the dependency nor scratch is left")

	p.Force = true
	assert.Equal(t, "installed a/base@1.0.0; replaced a/todo@1.0.0", p.install("a/todo"))
	p.Force = false
	p.write("skills/todo/__pycache__/x.pyc", "litter")
	assert.NotContains(t, p.restore(), "failed")

	p.write("skills/todo/.git/HEAD", "history")
	assert.Equal(t, "unchanged a/base@1.0.0; unchanged a/todo@1.0.0", p.update())
	assert.Contains(t, p.restore(), "has local edits (.git/HEAD)")
	next := p.publish("a/todo@1.1.0")
	assert.Contains(t, p.update(), "has local edits")
	assert.FileExists(t, p.Lock.path("skills/todo/.git/HEAD"))
	p.Force = true
	assert.Equal(t, "replaced a/todo@1.1.0; removed a/base@1.0.0", p.update())
	p.holds("todo", next)
	assert.NoDirExists(t, p.Lock.path("skills/base"))
}

func TestAPulledLockReplacesAnUneditedFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	old := p.publish("a/todo@1.0.0")
	p.install("a/todo")
	pulled := p.Lock.Entries
	p.publish("a/todo@1.1.0")
	p.update()
	p.Lock.Entries = pulled
	assert.Equal(t, "replaced a/todo@1.0.0", p.restore())
	p.holds("todo", old)

	p.Force, p.Lock.Entries[0].Digest = true, bundle.Digest(nil)
	assert.Contains(t, p.restore(), "skillshub.lock pins sha256:e3b0")
}

func TestDependencies(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.hub.Publish(hubtest.Manifest("a/get_rate"))
	for _, version := range []string{"1.2.0", "1.5.0", "2.0.0"} {
		p.publish("a/base@" + version)
	}
	p.publish("a/one@1.0.0", "a/base@^1", "a/get_rate")
	p.publish("a/two@1.0.0", "a/base@~1.2")
	p.publish("a/new@1.0.0", "a/base@^2")
	assert.Equal(t, "installed a/base@1.5.0; installed a/one@1.0.0; noted a/get_rate@1.0.0", p.install("a/one"))
	assert.Equal(t, "replaced a/base@1.2.0; installed a/two@1.0.0", p.install("a/two"))
	assert.Equal(t, "unchanged a/base@1.2.0", p.update("base"))
	assert.Contains(t, p.install("a/new"), "^1 by a/one@1.0.0 and at ^2 by a/new@1.0.0 and at ~1.2 by a/two@1.0.0")
	assert.Contains(t, p.install("a/base@2.0.0"), "2.0.0 by you")
	assert.Contains(t, p.install("a/get_rate"), "it is not a package")

	p.publish("a/one@1.1.0", "a/base@^2")
	p.publish("a/two@1.1.0", "a/base@^2")
	assert.Equal(t, "replaced a/base@2.0.0; replaced a/one@1.1.0; replaced a/two@1.1.0", p.update())
}
