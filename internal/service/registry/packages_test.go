package registry_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/testkit/hubtest"
)

// hubtest.HiddenText is "hi there" in Unicode's invisible tag characters.
func todo(body string) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD("todo", "Keeps a list of things to do.", body)}
}

func download(t *testing.T, c *hubtest.Caller, version string) map[string]string {
	t.Helper()
	archive := c.Get("/v1/skills/" + version + "/archive").Want(http.StatusOK).Body
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range reader.File {
		file, err := entry.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(file)
		require.NoError(t, err)
		files[entry.Name] = string(content)
		assert.Equal(t, strings.HasPrefix(files[entry.Name], "#!"), entry.Mode()&0o100 != 0, "the run bit of %s", entry.Name)
	}
	return files
}

func TestADownloadEqualsItsUpload(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	files := map[string]string{
		"SKILL.md":       "\ufeff---\r\nname: todo\r\ndescription: >-\r\n  Keeps a list\r\n  of things.\r\nmetadata:\r\n  hermes:\r\n    tags: [lists]\r\n---\r\nFile each under a quokka.\r\n",
		"scripts/add.sh": "#!/bin/sh\n", "说明/空.txt": "", "logo.bin": "\x00\xff\x00",
	}
	published := h.PublishFiles("a", files)
	assert.Equal(t, api.KindInstructions, published.Kind)
	assert.Equal(t, "Keeps a list of things.", h.Skill("a/todo").Description)
	assert.Equal(t, []string{"a/todo"}, h.Find("quokka"), "the body is searchable")

	const version = "/v1/skills/a/todo/versions/0.1.0"
	other := h.Join().Anonymous()
	assert.Equal(t, files, download(t, other, "a/todo/versions/0.1.0"))
	assert.Equal(t, published.ArchiveDigest, bundle.Digest(other.Get(version+"/archive").Body))
	assert.Equal(t, published.Digest, bundle.Digest(other.Get(version+"/manifest").Body))
	assert.Equal(t, "#!/bin/sh\n", string(other.Get(version+"/files/scripts/add.sh").Want(http.StatusOK).Body))
	other.Get(version + "/files/missing").Refused(api.CodeNotFound)
	assert.Len(t, hubtest.Decode[api.Version](other.Get(version)).Files, len(files))
}

func TestAMacZipLosesOnlyItsJunk(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	kept := todo("Lists.")
	kept["scripts/x.tar.gz"] = "\x1f\x8b\x08 an archive"
	sent := map[string]string{"__MACOSX/todo/._SKILL.md": "\x00\x05\x16\x07", "todo/.DS_Store": "junk"}
	for path, content := range kept {
		sent["todo/"+path] = content
	}
	h.PublishFiles("a", sent)
	assert.Equal(t, kept, download(t, h.Caller, "a/todo/versions/0.1.0"))
}

func TestFilesWithNoVersionAreNumbered(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	assert.Equal(t, "0.1.0", h.PublishFiles("a", todo("One.")).Version)
	assert.Equal(t, "0.1.0", hubtest.Decode[api.Published](h.Upload("a", todo("One.")).Want(http.StatusOK)).Version)
	assert.Equal(t, "0.1.1", h.PublishFiles("a", todo("Two.")).Version)
	assert.Equal(t, "0.1.2", h.PublishFiles("a", todo("One.")).Version, "going back is a change too")

	replicas := []*hubtest.Hub{h, h.Join()}
	var racers sync.WaitGroup
	for i := range 6 {
		racers.Go(func() {
			assert.Equal(t, http.StatusCreated, replicas[i%2].Upload("a", todo(fmt.Sprint("Racer ", i))).Status)
		})
	}
	racers.Wait()
	assert.Equal(t, "0.1.9", h.PublishFiles("a", todo("Last.")).Version)

	h.Upload("a", todo("Other."), "version=0.1.0").Refused(api.CodeVersionExists)
	assert.True(t, h.PublishFiles("a", todo("Major."), "version=2.0.0").Current, "instructions wait for no promotion")
}

func TestASevereFindingHoldsOnlyItsVersion(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	publisher, anyone := h.With(api.ScopePublish, "a"), h.Anonymous()
	publisher.PublishFiles("a", todo("Clean."))
	h.PublishFiles("b", todo("Clean."))

	held := publisher.PublishFiles("a", todo("Fine.\nPlain"+hubtest.HiddenText+" text."), "promote=true")
	assert.True(t, held.Held)
	assert.False(t, held.Current)
	require.Len(t, held.Findings, 1)
	assert.Equal(t, []any{"SKILL.md", 7, api.SeveritySevere}, []any{held.Findings[0].File, held.Findings[0].Line, held.Findings[0].Severity})

	const version = "/v1/skills/a/todo/versions/0.1.1"
	for _, path := range []string{version, version + "/archive", version + "/manifest", version + "/files/SKILL.md", "/v1/skills/a/todo/resolve?range=0.1.1"} {
		anyone.Get(path).Refused(api.CodeVersionHeld)
	}
	assert.Contains(t, publisher.Submit(hubtest.Manifest("a/user").Needs("a/todo@0.1.1")).Refused(api.CodeDependencyUnresolved).Detail, "is held")
	publisher.Get(version + "/archive").Want(http.StatusOK)
	publisher.Put("/v1/skills/a/todo/rollout", api.RolloutChange{Version: "0.1.1", Percent: 100}).Refused(api.CodeConflict)
	publisher.Delete(version + "/hold").Refused(api.CodeForbidden)
	assert.Equal(t, "0.1.0", h.Skill("a/todo").Version)
	assert.Empty(t, hubtest.Items[api.Version](h.With(api.ScopeAdmin, "b"), "/v1/holds"))
	assert.Len(t, hubtest.Items[api.Version](h.Caller, "/v1/holds"), 1)

	released := hubtest.Decode[api.Version](h.Delete(version + "/hold").Want(http.StatusOK))
	assert.True(t, released.Current)
	assert.Equal(t, held.Findings, released.Findings)

	clean := publisher.PublishFiles("a", todo("Clean again."))
	assert.True(t, clean.Current)
	assert.Empty(t, clean.Findings)
}

func TestAPurgeSparesFilesThatOthersHold(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", todo("Shared."))
	h.PublishFiles("b", todo("Shared."))
	listed := hubtest.Decode[api.Version](h.Get("/v1/skills/a/todo/versions/0.1.0")).Files

	h.Delete("/v1/skills/a/todo?purge=true").Want(http.StatusNoContent)
	h.Get("/v1/skills/a/todo/versions/0.1.0/archive").Refused(api.CodeNotFound)
	assert.Equal(t, todo("Shared."), download(t, h.Caller, "b/todo/versions/0.1.0"))

	h.Delete("/v1/skills/b/todo?purge=true").Want(http.StatusNoContent)
	_, err := h.Replica.API.Downloads.Read(t.Context(), listed[0])
	assert.Equal(t, api.CodeNotFound, api.CodeOf(err), "the content is gone with its last holder")
}

func TestAnInstallIsUseOfThatPackageAlone(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", todo("Lists."))
	h.PublishFiles("b", todo("Lists."))
	h.Clock.Advance(61 * hubtest.Day)
	h.Post("/v1/admin/sweep", nil).Want(http.StatusOK)
	require.Equal(t, api.StateZombie, h.Skill("a/todo").State)

	h.Anonymous().Get("/v1/skills/b/todo/versions/0.1.0/files/SKILL.md").Want(http.StatusOK)
	h.Anonymous().Get("/v1/skills/a/todo/resolve").Want(http.StatusOK)
	download(t, h.Anonymous(), "a/todo/versions/0.1.0")
	hubtest.Eventually(t, "the install revives it", func() bool { return h.Skill("a/todo").State == api.StateActive })
	assert.EqualValues(t, 1, h.Skill("a/todo").Health.Calls)
	assert.Equal(t, api.StateZombie, h.Skill("b/todo").State)
}

func TestPackagesThatAreRefused(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("taken/todo@1.0.0"))
	h.Upload("taken", todo("Lists.")).Refused(api.CodeConflict)
	h.With(api.ScopePublish, "b").Upload("a", todo("Lists.")).Refused(api.CodeForbidden)
	h.Upload("a", map[string]string{"README.md": "No skill here."}).Refused(api.CodeInvalidPackage)
	h.Upload("a", todo("Lists."), "endpoint=http://example.com").Refused(api.CodeMalformed, "/endpoint")
	h.Submit(hubtest.Manifest("a/rate@1.0.0"), "namespace=b").Refused(api.CodeMalformed, "/namespace")
	h.Post("/v1/skills?namespace=a", "PK\x03\x04"+strings.Repeat("x", 100)).Refused(api.CodeMalformed)

	escaping := todo("Lists.")
	escaping["../outside"] = "x"
	h.Upload("a", escaping).Refused(api.CodeInvalidPackage)
	assert.Empty(t, hubtest.Items[api.Skill](h.Caller, "/v1/skills?namespace=a"))
}

func TestInstructionsAreNotCalled(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", todo("Lists."))
	reply := hubtest.Decode[api.GatewayReply](h.Post("/v1/skills/a/todo/invoke", nil).Want(http.StatusUnprocessableEntity))
	assert.EqualValues(t, api.CodeNotInvokable, reply.Code)
	h.Put("/v1/skills/a/todo/versions/0.1.0/endpoint", api.EndpointChange{URL: h.Endpoint.URL}).Refused(api.CodeConflict)
}
