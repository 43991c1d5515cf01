package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/gittest"
	"skillshub/internal/testkit/hubtest"
)

func TestImportGitPublishesWhatPublishWould(t *testing.T) {
	t.Parallel()
	sh, repo := newShell(t), gittest.Start(t)
	repo.Commit(map[string]string{"docs/pdf/SKILL.md": hubtest.SkillMD("pdf", "Reads PDF files.", "Read it.")})
	args := []string{"import", "git", repo.URL + "#main", "--namespace", "team"}

	assert.Regexp(t, `published +docs/pdf +team/pdf@0.1.0 +new\nteam/skills: 1 published\n`, sh.run(exitOK, args...))
	assert.Equal(t, "team/skills: 1 unchanged\n", sh.run(exitOK, args...))
	assert.Contains(t, sh.run(exitFailed, "import", "git", repo.URL+"#other", "--namespace", "team", "--name", "b"), "no branch or tag")
	sh.run(exitOK, "publish", repo.URL, "--namespace", "other")
	archive := func(namespace string) string {
		return hubtest.Decode[api.Version](sh.Get("/v1/skills/" + namespace + "/pdf/versions/0.1.0")).ArchiveDigest
	}
	assert.NotEmpty(t, archive("team"))
	assert.Equal(t, archive("other"), archive("team"))
}
