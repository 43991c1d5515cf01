package downloads_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

var (
	notes    = skill.ID{Namespace: "acme", Name: "notes"}
	admin    = access.System("admin")
	stranger = access.Anonymous("127.0.0.1")
)

func start(t *testing.T) (*hubtest.Hub, *downloads.Service) {
	t.Helper()
	h := calltest.Start(t)
	return h, h.Replica.API.Downloads
}

func publish(h *hubtest.Hub, id skill.ID, version string) map[string]string {
	files := map[string]string{
		"SKILL.md": hubtest.SkillMD(id.Name, "Takes notes of a meeting. Use it after one.", "Follow guide.md."),
		"guide.md": "The guide of " + version,
	}
	h.PublishFiles(id.Namespace, files, "version="+version)
	return files
}

func TestEachVersionComesBackAsUploaded(t *testing.T) {
	h, service := start(t)
	older, current := publish(h, notes, "1.0.0"), publish(h, notes, "1.1.0")
	for version, uploaded := range map[string]map[string]string{"1.0.0": older, "1.1.0": current, "": current} {
		item, err := service.Item(t.Context(), stranger, notes, version)
		require.NoError(t, err)
		read := map[string]string{}
		for _, file := range item.Files {
			data, err := service.Read(t.Context(), file)
			require.NoError(t, err)
			read[file.Path] = string(data)
		}
		assert.Equal(t, uploaded, read, version)

		archive, err := service.Archive(t.Context(), item.Files)
		require.NoError(t, err)
		assert.Equal(t, item.ArchiveDigest, fmt.Sprintf("sha256:%x", sha256.Sum256(archive)))
	}
}

func TestOnlyVisiblePackagesAreHandedOut(t *testing.T) {
	h, service := start(t)
	private, endpoint := skill.ID{Namespace: "secret", Name: "plans"}, skill.ID{Namespace: "acme", Name: "echo"}
	publish(h, notes, "1.0.0")
	publish(h, private, "1.0.0")
	h.Publish(hubtest.Manifest(endpoint.String()))
	h.Put("/v1/namespaces/secret", `{"visibility": "private"}`).Want(http.StatusOK)

	listed := func(caller access.Caller) (ids []skill.ID) {
		entry := service.Catalog.Entry
		items, err := service.Items(t.Context(), caller, []*catalog.Entry{entry(notes), entry(private), entry(endpoint)})
		require.NoError(t, err)
		for _, item := range items {
			ids = append(ids, item.ID)
		}
		return ids
	}
	assert.Equal(t, []skill.ID{notes, private}, listed(admin))
	assert.Equal(t, []skill.ID{notes}, listed(stranger), "even though the private package is cached")
	for _, id := range []skill.ID{private, endpoint} {
		_, err := service.Item(t.Context(), stranger, id, "")
		assert.Equal(t, api.CodeNotFound, api.CodeOf(err), id)
	}
}

func TestACallerCountsOnceADay(t *testing.T) {
	h, service := start(t)
	publish(h, notes, "1.0.0")
	for _, caller := range []access.Caller{admin, admin, stranger} {
		_, err := service.Resolve(caller, notes, skill.Range{})
		require.NoError(t, err)
	}
	assert.EqualValues(t, 2, calltest.HealthOf(h, notes.String()).Calls)
	h.Clock.Advance(hubtest.Day)
	service.Used(admin, service.Catalog.Entry(notes), "1.0.0")
	assert.EqualValues(t, 3, calltest.HealthOf(h, notes.String()).Calls)
	callers := hubtest.Decode[api.Usage](h.Get("/v1/skills/" + notes.String() + "/usage")).Callers
	require.NotEmpty(t, callers)
	for _, row := range callers {
		assert.Equal(t, "1.0.0", row.Version, "an owner sees which version was installed")
	}
}

func TestAStagedFileBelongsToItsUploader(t *testing.T) {
	_, service := start(t)
	hash, err := service.Stage(t.Context(), admin, []byte("a draft"))
	require.NoError(t, err)
	data, err := service.Staged(t.Context(), admin, hash)
	require.NoError(t, err)
	assert.Equal(t, "a draft", string(data))

	_, err = service.Staged(t.Context(), access.System("other"), hash)
	assert.Equal(t, api.CodeInvalidRequest, api.CodeOf(err))
	_, err = service.Stage(t.Context(), stranger, data)
	assert.Equal(t, api.CodeUnauthorized, api.CodeOf(err))
}
