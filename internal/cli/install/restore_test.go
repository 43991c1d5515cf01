package install

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRestoreLeavesNoSkillWithoutItsDependencies(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	base := p.publish("a/base@1.0.0")
	p.publish("a/app@1.0.0", "a/base")
	p.publish("a/other@1.0.0")
	p.install("a/app", "a/other")
	require.NoError(t, os.RemoveAll(p.Lock.path("skills")))
	p.write("skills/base/SKILL.md", "mine")

	assert.Contains(t, p.restore(), "installed a/other@1.0.0; failed a/app@1.0.0: ")
	assert.NoDirExists(t, p.Lock.path("skills/app"))

	p.Force = true
	assert.Equal(t, "replaced a/base@1.0.0; installed a/app@1.0.0; unchanged a/other@1.0.0", p.restore())
	p.holds("base", base)
}

func TestRestoreIntoAnotherFolderKeepsNamesakesApart(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	needed := p.publish("b/todo@1.0.0")
	needing := p.publish("a/todo@1.0.0", "b/todo")
	p.install("a/todo")
	report := p.Restore(t.Context(), p.Lock.Entries, "skills/more")
	assert.Equal(t, "installed b/todo@1.0.0; installed a/todo@1.0.0", summary(report))
	p.holds("more/todo", needed)
	p.holds("more/a--todo", needing)
}
