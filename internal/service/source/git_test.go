package source_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/gittest"
	"skillshub/internal/testkit/hubtest"
)

type repoFiles = map[string]string

// skillPage is a SKILL.md, with more lines of frontmatter if they are given.
func skillPage(name, body string, frontmatter ...string) string {
	return "---\nname: " + name + "\ndescription: Explains how to use " + name + ".\n" + strings.Join(append(frontmatter, "---", body), "\n")
}

// startRepository returns a hub, and a repository with the packages pdf and, in another folder, sheets.
func startRepository(t *testing.T, options ...hubtest.Option) (*hubtest.Hub, *gittest.Repository, api.SourceSettings) {
	t.Helper()
	t.Parallel()
	repo := gittest.Start(t)
	repo.Commit(repoFiles{"pdf/SKILL.md": skillPage("pdf", "Read it."), "office/excel/SKILL.md": skillPage("sheets", "Sum it.", "version: 1.0.0")})
	return hubtest.Start(t, options...), repo, api.SourceSettings{Type: api.SourceGit, URL: repo.URL}
}

// reasons maps each folder to "action: reason".
func reasons(reply *hubtest.Reply) map[string]string {
	byFolder := map[string]string{}
	for _, change := range hubtest.Decode[api.Sync](reply.Want(http.StatusOK)).Changes {
		byFolder[change.Upstream] = change.Action + ": " + change.Reason
	}
	return byFolder
}

func TestGitPackagesFollowTheirCommits(t *testing.T) {
	h, repo, settings := startRepository(t)
	first := []string{"acme/sheets published 1.0.0", "acme/pdf published 0.1.0"}
	assert.Equal(t, first, changes(h.Put(sourcePath+"?dry_run=true", settings)))
	h.Get("/v1/namespaces/acme").Want(http.StatusNotFound)
	assert.Equal(t, first, changes(h.Put(sourcePath, settings)))
	h.Upload("acme", repoFiles{"SKILL.md": skillPage("pdf", "By hand.")}).Refused(api.CodeConflict)
	assert.Equal(t, h.PublishFiles("other", repoFiles{"SKILL.md": skillPage("pdf", "Read it.")}).ArchiveDigest,
		hubtest.Decode[api.Version](h.Get("/v1/skills/acme/pdf/versions/0.1.0")).ArchiveDigest)

	repo.Commit(repoFiles{"pdf/notes.md": "More.", "office/excel/notes.md": "More."})
	reply := h.Post(sourcePath+"/sync", nil)
	assert.Equal(t, []string{"acme/sheets skipped", "acme/pdf published 0.1.1"}, changes(reply))
	assert.Contains(t, reasons(reply)["office/excel"], "publish this as 1.0.1")

	repo.Commit(repoFiles{"office/excel/SKILL.md": "---\nname: [\n---\n", "pdf": ""})
	assert.Equal(t, []string{"acme/sheets skipped", "acme/pdf deprecated 0.1.1"}, resync(h))
	assert.Equal(t, api.StateActive, h.Skill("acme/sheets").State, "a package that broke is not gone")

	repo.Commit(repoFiles{"office": "", "moved/SKILL.md": skillPage("sheets", "Sum it.", "version: 1.1.0"), "pdf/SKILL.md": skillPage("pdf", "Back.")})
	assert.ElementsMatch(t, []string{"acme/sheets published 1.1.0", "acme/pdf published 0.1.2"}, resync(h))
	assert.Equal(t, api.StateActive, h.Skill("acme/pdf").State)

	settings.Pinned = new(true)
	assert.Empty(t, changes(h.Put(sourcePath, settings)))
	assert.True(t, h.Skill("acme/pdf").Pinned)
	h.Delete(sourcePath).Want(http.StatusNoContent)
	removed := h.Skill("acme/sheets")
	assert.Equal(t, []any{api.StateDeprecated, false}, []any{removed.State, removed.Pinned})
}

func TestGitSaysWhyAnEarlierVersionIsNotServed(t *testing.T) {
	h, repo, settings := startRepository(t)
	h.Put(sourcePath, settings).Want(http.StatusOK)
	repo.Commit(repoFiles{"office/excel/SKILL.md": skillPage("sheets", "Break it.", "version: 1.1.0")})
	assert.Equal(t, []string{"acme/sheets published 1.1.0"}, resync(h))
	repo.Git("reset", "--hard", "HEAD~1")
	for range 2 {
		assert.Regexp(t, "^skipped: the hub still serves 1.1.0.*yank", reasons(h.Post(sourcePath+"/sync", nil))["office/excel"])
	}
	h.Put("/v1/skills/acme/sheets/versions/1.1.0/yank", nil).Want(http.StatusOK)
	assert.Empty(t, resync(h))
	assert.Equal(t, "1.0.0", h.Skill("acme/sheets").Version)
}

func TestGitDownloadsNoPackWhenNothingIsNew(t *testing.T) {
	h, repo, settings := startRepository(t)
	repo.Commit(repoFiles{"bad/SKILL.md": "---\nname: [\n---\n"})
	h.Put(sourcePath, settings).Want(http.StatusOK)
	repo.Down.Store(true)
	assert.Equal(t, api.ReasonUnreachable, h.Post(sourcePath+"/sync", nil).Refused(api.CodeSourceFailed).Reason)
	repo.Down.Store(false)
	for _, reply := range []*hubtest.Reply{h.Post(sourcePath+"/sync", nil), h.Put(sourcePath, settings), h.Post(sourcePath+"/sync", nil)} {
		assert.Equal(t, map[string]int{api.SyncUnchanged: 2, api.SyncSkipped: 1}, hubtest.Decode[api.Sync](reply).Source.LastSync.Counts)
	}
	assert.EqualValues(t, 1, repo.Packs.Load())

	settings.Include, settings.Exclude = []string{"office/*", "pdf"}, []string{"sheets"}
	assert.Equal(t, []string{"acme/sheets deprecated 1.0.0"}, changes(h.Put(sourcePath, settings)))
	assert.EqualValues(t, 2, repo.Packs.Load(), "changed settings read the commit again")

	repo.Commit(repoFiles{"pdf/notes.md": "More."})
	h.Clock.Advance(2 * time.Hour)
	hubtest.Eventually(t, "the commit is followed", func() bool { return h.Skill("acme/pdf").Version == "0.1.1" })
}

func TestGitOrdersDependenciesAndRetriesWhatMayPass(t *testing.T) {
	h, repo, settings := startRepository(t)
	repo.Commit(repoFiles{
		"a/SKILL.md": skillPage("a", "First.", `dependencies: ["acme/pdf@^0.1"]`),
		"b/SKILL.md": skillPage("b", "Later.", `dependencies: ["other/base@^0.1"]`),
	})
	assert.Contains(t, reasons(h.Put(sourcePath+"?dry_run=true", settings))["a"], "published")
	assert.Equal(t, []string{"acme/pdf published 0.1.0", "acme/a published 0.1.0", "skipped", "acme/sheets published 1.0.0"},
		changes(h.Put(sourcePath, settings)))
	h.PublishFiles("other", repoFiles{"SKILL.md": skillPage("base", "Below.")})
	assert.Equal(t, []string{"acme/b published 0.1.0"}, resync(h))
}

func TestGitSkipsWhatItCannotPublishAndSaysWhy(t *testing.T) {
	h, repo, settings := startRepository(t)
	h.PublishFiles("acme", repoFiles{"SKILL.md": skillPage("taken", "Mine.")})
	h.Put(sourcePath, settings).Want(http.StatusOK)
	require.NoError(t, os.MkdirAll(filepath.Join(repo.Folder, "linked"), 0o700))
	require.NoError(t, os.Symlink("../pdf/SKILL.md", filepath.Join(repo.Folder, "linked/extra.md")))
	commit := repo.Commit(repoFiles{
		"taken/SKILL.md": skillPage("taken", "Theirs."), "linked/SKILL.md": skillPage("linked", "Text."),
		"large/SKILL.md": skillPage("large", "Text."), "large/model.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
		"nested/SKILL.md": skillPage("nested", "Text."), "endpoint/skill.yaml": string(hubtest.Manifest("acme/endpoint@1.0.0").JSON()),
		"a/pdf/SKILL.md": skillPage("pdf", "A newcomer."), "copy/pdf/SKILL.md": skillPage("pdf", "Read it."),
		"fork/SKILL.md": skillPage("pdf", "A fork."), "odd\xff\n/SKILL.md": skillPage("odd", "Text."),
	})
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+",nested/library")
	repo.Git("commit", "--message=submodule")

	got := reasons(h.Post(sourcePath+"/sync", nil))
	for folder, want := range map[string]string{
		"pdf": "^unchanged", "taken": "^skipped.*not this source's skill", "linked": "^skipped.*is a link", "large": "^skipped.*model.bin.*LFS",
		"nested": "^skipped.*submodule", "endpoint/skill.yaml": "^skipped.*only packages",
		"a/pdf":    `^skipped: pdf has the name.*this one's name, or exclude its folder$`,
		"copy/pdf": "^skipped.*copy of pdf", "fork": "^published.*after its folder", "odd\ufffd\ufffd": "^published",
	} {
		assert.Regexp(t, want, got[folder], folder)
	}
	assert.Equal(t, "0.1.0", h.Skill("acme/taken").Version)
}

func TestGitReviewHoldsEachLaterChange(t *testing.T) {
	h, repo, settings := startRepository(t)
	settings.Review, settings.Include = true, []string{"pdf"}
	assert.Equal(t, []string{"acme/pdf published 0.1.0"}, changes(h.Put(sourcePath, settings)))
	repo.Commit(repoFiles{"pdf/notes.md": "One."})
	for range 2 {
		assert.Equal(t, []string{"acme/pdf held 0.1.1"}, resync(h))
	}
	repo.Commit(repoFiles{"pdf/notes.md": "Two."})
	assert.Equal(t, []string{"acme/pdf held 0.1.2"}, resync(h))
	assert.Equal(t, "0.1.0", h.Skill("acme/pdf").Version)
	assert.True(t, hubtest.Decode[api.Version](h.Get("/v1/skills/acme/pdf/versions/0.1.1")).Yanked)
	h.Delete("/v1/skills/acme/pdf/versions/0.1.2/hold").Want(http.StatusOK)
	assert.Empty(t, resync(h))
	assert.Equal(t, "0.1.2", h.Skill("acme/pdf").Version)
}

func TestGitRefusesBadSettingsAndSavesNothing(t *testing.T) {
	h, repo, settings := startRepository(t, hubtest.WithKeys(t, "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="))
	withPassword := strings.Replace(repo.URL, "//", "//me:secret@", 1)
	for _, url := range []string{"", "git@localhost:team/skills.git", "file://" + repo.Folder, withPassword, repo.URL + "?a=b", repo.URL + "#", repo.URL + "#a b"} {
		reply := h.Put(sourcePath, api.SourceSettings{Type: api.SourceGit, URL: url})
		reply.Refused(api.CodeInvalidRequest, "/url")
		assert.NotContains(t, string(reply.Body), "secret")
	}
	h.Put(sourcePath, api.SourceSettings{Type: api.SourceGit, URL: repo.URL, TimeoutMS: 5, BaseURL: repo.URL, Include: []string{"tag:a"}}).
		Refused(api.CodeInvalidRequest, "/base_url", "/timeout_ms", "/include")

	repo.Git("checkout", "--quiet", "-b", "bare")
	repo.Commit(repoFiles{"pdf": "", "office": "", "README.md": "Nothing."})
	assert.Equal(t, api.ReasonInvalidDocument, h.Put(sourcePath, settings).Refused(api.CodeSourceFailed).Reason)
	settings.URL += "#main"
	repo.Authorization.Store(new("Basic c2VjcmV0"))
	assert.Equal(t, api.ReasonUnauthorized, h.Put(sourcePath, settings).Refused(api.CodeSourceFailed).Reason)
	h.Get(sourcePath).Want(http.StatusNotFound)

	h.PublishFiles("acme", repoFiles{"SKILL.md": skillPage("first", "Makes the namespace.")})
	credential := api.CredentialRequest{Origin: repo.Origin, Header: "Authorization", Value: "Basic c2VjcmV0"}
	h.Put("/v1/namespaces/acme/credentials", credential).Want(http.StatusOK)
	assert.Len(t, changes(h.Put(sourcePath, settings)), 2)
}

func TestARepositoryThatGrowsTooLargeChangesNothing(t *testing.T) {
	h, repo, settings := startRepository(t)
	h.Put(sourcePath, settings).Want(http.StatusOK)
	before := hubtest.Items[api.Skill](h.Caller, "/v1/skills")
	repo.Commit(repoFiles{"pdf": "", "new/SKILL.md": skillPage("new", "Comes with too much.")})
	// Each round doubles the files, and writes none to disk.
	for _, folder := range "abcdefghijklmno" {
		repo.Git("read-tree", "--prefix="+string(folder)+"/", repo.Git("write-tree"))
	}
	repo.Git("commit", "--quiet", "--message=grow")
	reply := h.Post(sourcePath+"/sync", nil)
	assert.Equal(t, api.ReasonTooLarge, reply.Refused(api.CodeSourceFailed).Reason)
	assert.Contains(t, string(reply.Body), "files and folders")
	assert.Equal(t, before, hubtest.Items[api.Skill](h.Caller, "/v1/skills"))
}
