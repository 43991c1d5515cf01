package scan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPathsIntoOtherSkills(t *testing.T) {
	t.Parallel()
	expect(t, "notice foreign-path:1",
		"python ~/.claude/skills/pdf/scripts/x.py", "$HOME/.hermes/skills/media/gif/run.sh", "/home/me/.config/opencode/skills/pdf",
		`%USERPROFILE%\.claude\skills\pdf\x.py`, "[see](../other-skill/notes.md)", "../other-skill/", "../pdf/SKILL.md", "{baseDir}/../pdf/scripts/x.py")
	assert.Equal(t, "notice foreign-path:1", summary(scanFile("scripts/run.sh", "../../other-skill/x")))
}

func TestPathsThatStayHome(t *testing.T) {
	t.Parallel()
	expect(t, "",
		"~/.claude/skills/own-skill/x.py", "~/.hermes/skills/media/own-skill/x", "Copy it to ~/.claude/skills/.", "~/.claude/skills/<name>/",
		"~/.claude/skills/my-skill/", "../own-skill/x", "import x from '../lib/x'", "https://x.example/skills/pdf", "../read-me.md", "git worktree add ../a-fix")
	assert.Empty(t, scanFile("scripts/run.sh", "../sample-data/x"))
}
