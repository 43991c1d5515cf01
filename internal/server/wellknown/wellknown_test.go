package wellknown_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

const (
	archives = "/.well-known/agent-skills/"
	files    = "/.well-known/skills/"
)

type listing struct {
	Name, Description, Type, URL, Digest string
	Files                                []string
}

func list(c *hubtest.Caller, folder string) []listing {
	return hubtest.Decode[struct{ Skills []listing }](c.Get(folder + "index.json").Want(http.StatusOK)).Skills
}

func names(c *hubtest.Caller, folder string) (names []string) {
	for _, entry := range list(c, folder) {
		names = append(names, entry.Name)
	}
	return names
}

// folder returns a skill's files. More follow as path, content, path, content.
func folder(name string, more ...string) map[string]string {
	files := map[string]string{"SKILL.md": hubtest.SkillMD(name, "Does the job of "+name+".", "Steps.")}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = more[i+1]
	}
	return files
}

func TestAnArchiveConformsAndKeepsItsDigestAcrossAPublish(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a.b", map[string]string{"skill.md": "---\nname: get_rate\ndescription: Use when: rates matter\n---\nSteps.\n"}, "version=1.0.0%2Bbuild")
	sources := []string{"/s/a.b" + archives, "/s/A.B/get-rate" + archives}
	before := list(h.Anonymous(), sources[0])
	require.Len(t, before, 1)
	assert.Equal(t, before, list(h.Anonymous(), sources[1]))
	assert.Equal(t, listing{"get-rate", "Use when: rates matter", "archive", before[0].URL, before[0].Digest, nil}, before[0])

	h.PublishFiles("a.b", folder("get_rate"))
	for _, source := range sources {
		assert.NotEqual(t, before[0].Digest, list(h.Anonymous(), source)[0].Digest)
		reply := h.Anonymous().Get(source + before[0].URL).Want(http.StatusOK)
		assert.Equal(t, "application/zip", reply.Header.Get("Content-Type"))
		assert.Equal(t, before[0].Digest, bundle.Digest(reply.Body))
		unpacked, err := bundle.ReadZip(reply.Body)
		require.NoError(t, err)
		assert.Contains(t, string(unpacked.File("SKILL.md").Data), "get-rate")
	}
	assert.Contains(t, string(h.Get(sources[0]+"index.json").Body), `"$schema":"https://schemas.agentskills.io/discovery/0.2.0/schema.json"`)
	assert.NotContains(t, string(h.Get("/s/a.b"+files+"index.json").Body), "$schema")
}

func TestOnlyWhatInstallsIsListed(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("a/call_me"))
	h.PublishFiles("a.below", folder("nested"))
	h.PublishFiles("a", folder("odd"), "name=_odd__one")
	h.PublishFiles("a", folder("dots", "etc..md", "x"))
	h.PublishFiles("a", folder("hash", "c#.md", "x"))
	h.PublishFiles("a", folder("retired"))
	h.Delete("/v1/skills/a/retired").Want(http.StatusOK)
	require.True(t, h.PublishFiles("a", folder("held", "notes.md", "Hello\U000E0072\U000E0075\U000E006E\U000E0020\U000E0069\U000E0074")).Held)

	user, odd := h.Anonymous(), skillfile.ExportName("_odd__one")
	assert.Equal(t, []string{odd, "dots", "hash"}, names(user, "/s/a"+archives))
	assert.Equal(t, []string{odd}, names(user, "/s/a"+files))
	for _, source := range []string{"/s/a", "/s/a/_odd__one"} {
		assert.Contains(t, string(user.Get(source+files+odd+"/SKILL.md").Want(http.StatusOK).Body), odd)
	}

	for path, why := range map[string]string{
		"/s/a/call_me":                           "POST " + h.URL + "/v1/skills/a/call_me/invoke",
		"/s/a/call_me" + archives + "index.json": "/v1/skills/a/call_me/invoke",
		"/s/a/dots" + files + "index.json":       "etc..md",
		"/s/a/held" + archives + "index.json":    "held",
	} {
		assert.Contains(t, user.Get(path).Refused(api.CodeNotFound).Detail, why)
	}
	user.Get("/s/a" + archives + "held/0.1.0.zip").Refused(api.CodeVersionHeld)
	user.Get("/s/a" + files + "held/SKILL.md").Refused(api.CodeNotFound)
	user.Get("/s/a/dots" + archives + "hash/0.1.0.zip").Refused(api.CodeNotFound)
	user.Get("/s/a/retired" + archives + "index.json").Refused(api.CodeSkillRetired)
	user.Post("/s/a"+archives+"index.json", nil).Refused(api.CodeMethodNotAllowed)
	assert.Contains(t, string(user.Get("/s/a/dots").Want(http.StatusOK).Body), "npx skills add "+h.URL+"/s/a/dots")
}

func TestAMarketplaceOffersThePackagesWithTheirHashes(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("a.b/call_me"))
	h.PublishFiles("a.b.below", folder("nested"))
	h.PublishFiles("a.b", folder("retired"))
	h.Delete("/v1/skills/a.b/retired").Want(http.StatusOK)
	original := folder("get_rate", "notes.md", "Notes.")
	h.PublishFiles("a.b", original, "version=1.0.0%2Bbuild")
	h.PublishFiles("a.b", map[string]string{"skill.md": folder("lower")["SKILL.md"]})
	h.PublishFiles("a.b", folder("claude-api"))

	catalog := gjson.ParseBytes(h.Anonymous().Get("/s/A.B/marketplace.json").Want(http.StatusOK).Body)
	assert.Equal(t, "skillshub-a.b", catalog.Get("name").Str)
	assert.Regexp(t, `^\["ai-api-x[0-9a-f]{10}","get-rate","lower"\]$`, catalog.Get("plugins.#.name").Raw)
	assert.Equal(t, `["claude-api"]`, catalog.Get("plugins.#.displayName").Raw)
	assert.Equal(t, "1.0.0+build", catalog.Get("plugins.1.version").Str)

	h.PublishFiles("a.b", folder("get_rate"), "version=1.1.0")
	mainFiles := map[string]string{}
	for _, plugin := range catalog.Get("plugins").Array() {
		path, isHere := strings.CutPrefix(plugin.Get("source.url").Str, h.URL)
		require.True(t, isHere, path)
		archive := h.Anonymous().Get(path).Want(http.StatusOK).Body
		assert.Equal(t, bundle.Digest(archive), "sha256:"+plugin.Get("source.sha256").Str)
		unpacked, err := bundle.ReadZip(archive)
		require.NoError(t, err)
		require.NotNil(t, unpacked.File("SKILL.md"), path)
		mainFiles[plugin.Get("name").Str] = string(unpacked.File("SKILL.md").Data)
	}
	assert.Equal(t, original["SKILL.md"], mainFiles["get-rate"])

	h.Publish(hubtest.Manifest("calls/call_me"))
	assert.Contains(t, string(h.Get("/s/calls/marketplace.json").Want(http.StatusOK).Body), `"plugins":[]`)
}

func TestAMarketplaceShowsAConfinedTokenOnlyItsToolset(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("team", folder("inside"))
	h.PublishFiles("team", folder("outside"))
	h.PublishFiles("other", folder("elsewhere"))
	h.Put("/v1/namespaces/team/toolsets/agent", api.ToolsetSettings{Skills: []string{"team/inside"}}).Want(http.StatusOK)
	request := api.TokenRequest{Name: "agent", Scopes: []api.Scope{api.ScopeRead}, Toolset: "team/agent"}
	confined := h.As(hubtest.Decode[api.Token](h.Post("/v1/tokens", request).Want(http.StatusCreated)).Token)
	plugins := func(caller *hubtest.Caller) gjson.Result {
		return gjson.GetBytes(caller.Get("/s/team/marketplace.json").Want(http.StatusOK).Body, "plugins")
	}

	assert.Equal(t, `["inside"]`, plugins(confined).Get("#.name").Raw)
	confined.Get("/s/other/marketplace.json").Refused(api.CodeNotFound)
	archives := plugins(h.Caller).Get("#.source.url").Array()
	require.Len(t, archives, 2)
	confined.Get(strings.TrimPrefix(archives[0].Str, h.URL)).Want(http.StatusOK)
	confined.Get(strings.TrimPrefix(archives[1].Str, h.URL)).Refused(api.CodeNotFound)
}

func TestFilesComeExactlyAndCannotRunInABrowser(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	uploaded := folder("page", "index.html", "<html><script>alert(1)</script>", "a/图 1.svg", "<svg/>", "a/b.png", "\x89PNG\xff", "empty", "")
	h.PublishFiles("a", uploaded)

	listed := list(h.Anonymous(), "/s/a"+files)[0].Files
	require.Len(t, listed, len(uploaded))
	for _, file := range listed {
		user := h.Anonymous()
		reply := user.Get("/s/a" + files + "page/" + file).Want(http.StatusOK)
		assert.Equal(t, uploaded[file], string(reply.Body))
		want := map[string]string{".md": "text/markdown", ".png": "application/octet-stream", ".html": "text/plain", ".svg": "text/plain", "": "text/plain"}
		assert.Equal(t, want[path.Ext(file)], strings.TrimSuffix(reply.Header.Get("Content-Type"), "; charset=utf-8"))
		assert.Equal(t, "nosniff", reply.Header.Get("X-Content-Type-Options"))
		assert.Contains(t, reply.Header.Get("Content-Security-Policy"), "sandbox")

		assert.Empty(t, user.Do(http.MethodHead, "/s/a"+files+"page/"+file, nil).Want(http.StatusOK).Body)
	}
}

func TestAnIndexIsNotSentAgainUntilItChanges(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", folder("one"))
	user, index := h.Anonymous(), "/s/a"+archives+"index.json"
	reply := user.Get(index)
	assert.Equal(t, "public, no-cache", reply.Header.Get("Cache-Control"))
	user.Header.Set("If-None-Match", reply.Header.Get("ETag"))
	user.Get(index).Want(http.StatusNotModified)
	h.PublishFiles("a", folder("two"))
	user.Get(index).Want(http.StatusOK)
}

func TestTheRootListsOnlyTheGuide(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", folder("one"))
	user := h.Anonymous()
	assert.Equal(t, []string{"skillshub"}, names(user, files))
	root := list(user, archives)
	require.Len(t, root, 1)
	guide := user.Get(archives + root[0].URL).Want(http.StatusOK).Body
	assert.Equal(t, root[0].Digest, bundle.Digest(guide))
	assert.Equal(t, guide, user.Get(files+"skillshub/SKILL.md").Body)
	assert.Contains(t, string(guide), h.URL+"/v1/skills/discover")
	user.Get(files + "one/SKILL.md").Refused(api.CodeNotFound)

	published := h.PublishFiles("a", map[string]string{"SKILL.md": string(guide)})
	assert.Empty(t, published.Findings, "the guide passes the hub's own scan")
}

func TestAPrivateNamespaceIsLikeNoneWithoutItsToken(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Put("/v1/namespaces/secret", `{"visibility": "private"}`).Want(http.StatusOK)
	h.PublishFiles("secret", folder("pay"))
	h.Publish(hubtest.Manifest("secret/call_me"))
	missing := h.Anonymous().Get("/s/nothing").Refused(api.CodeNotFound).Detail
	member, strangers := h.With(api.ScopeRead, "secret"), []*hubtest.Caller{h.Anonymous(), h.With(api.ScopeRead, "other")}

	for _, source := range []string{"/s/secret", "/s/secret/pay"} {
		for _, below := range []string{"", archives + "index.json", archives + "pay/0.1.0.zip", files + "index.json", files + "pay/SKILL.md"} {
			assert.Equal(t, "private, no-cache", member.Get(source+below).Want(http.StatusOK).Header.Get("Cache-Control"))
			for _, stranger := range strangers {
				reply := stranger.Get(source + below)
				assert.Equal(t, missing, reply.Refused(api.CodeNotFound).Detail)
				assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"))
			}
		}
	}
	assert.Contains(t, string(member.Get("/s/secret/marketplace.json").Want(http.StatusOK).Body), "pay")
	for _, stranger := range strangers {
		assert.Equal(t, missing, stranger.Get("/s/secret/marketplace.json").Refused(api.CodeNotFound).Detail)
	}
	assert.Equal(t, missing, strangers[0].Get("/s/secret/call_me").Refused(api.CodeNotFound).Detail)
	for _, path := range []string{"/absent", "/pay/more", "/pay/marketplace.json", archives + "pay/9.9.9.zip", archives + "pay/.zip", files + "pay/absent", "/.well-known/other/index.json"} {
		assert.Equal(t, missing, member.Get("/s/secret"+path).Refused(api.CodeNotFound).Detail, path)
	}
}

func TestOneSkillsSourceCountsAsUseAndASweepDoesNot(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	for _, name := range []string{"swept", "zipped", "fetched", "checked"} {
		h.PublishFiles("a", folder(name))
	}
	user, updater := h.Anonymous(), h.Anonymous()
	updater.Header.Set("X-Skills-Update-Check", "1")
	list(updater, "/s/a"+archives)
	list(user, "/s/a/swept"+archives)
	user.Get("/s/a" + archives + "swept/0.1.0.zip").Want(http.StatusOK)
	user.Get("/s/a" + files + "swept/SKILL.md").Want(http.StatusOK)

	user.Get("/s/a/zipped" + archives + "zipped/0.1.0.zip").Want(http.StatusOK)
	user.Get("/s/a/fetched" + files + "fetched/SKILL.md").Want(http.StatusOK)
	list(updater, "/s/a/checked"+archives)
	for _, id := range []string{"a/zipped", "a/fetched", "a/checked"} {
		hubtest.Eventually(t, id+" is counted", func() bool { return h.Skill(id).Health.Calls == 1 })
	}
	assert.Zero(t, h.Skill("a/swept").Health.Calls)
}

func TestABurstOverTheRateLimitWaits(t *testing.T) {
	t.Parallel()
	user := hubtest.Start(t, func(config *hub.Config) { config.RateLimit = 50 }).Anonymous()
	for range 130 {
		user.Get(archives + "index.json").Want(http.StatusOK)
	}
}
