package clawhub_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/testkit/hubtest"
)

const v1 = "/clawhub/api/v1"

func folder(name, body string) map[string]string {
	return map[string]string{"SKILL.md": hubtest.SkillMD(name, "Tells the weather.", body)}
}

// read returns one field of a reply that must be a 200.
func read(reply *hubtest.Reply, path string) string {
	return gjson.GetBytes(reply.Want(http.StatusOK).Body, path).String()
}

// refusal returns the text of an error.
func refusal(t *testing.T, reply *hubtest.Reply, status int) string {
	t.Helper()
	assert.Equal(t, "text/plain; charset=utf-8", reply.Want(status).Header.Get("Content-Type"))
	return string(reply.Body)
}

func assertHolds(t *testing.T, want map[string]string, rawReply *hubtest.Reply) {
	t.Helper()
	unpacked, err := bundle.ReadZip(rawReply.Want(http.StatusOK).Body)
	require.NoError(t, err)
	got := map[string]string{}
	for _, file := range unpacked.Files {
		got[file.Path] = string(file.Data)
	}
	assert.Equal(t, want, got)
}

func TestLogin(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	assert.Equal(t, h.URL+"/clawhub", read(h.Anonymous().Get("/.well-known/clawhub.json"), "apiBase"))
	assert.Equal(t, "acme", read(h.With(api.ScopePublish, "acme.*").Get(v1+"/whoami"), "user.handle"))
	assert.Equal(t, "[null]", read(h.Get(v1+"/whoami"), "[user.handle]"))
	for _, token := range []string{"", "wrong"} {
		assert.Contains(t, refusal(t, h.As(token).Get(v1+"/whoami"), http.StatusUnauthorized), "clawhub login --token")
	}
	assert.Contains(t, refusal(t, h.Post(v1+"/stars/x", nil), http.StatusNotFound), "it serves login")
}

func TestInspectAndInstallGiveTheExactUpload(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	first := map[string]string{"skill.md": "---\r\nname: get_rate\r\ndescription: Use when: rates\r\nlicense: Apache-2.0\r\n---\r\nSteps.", "a/b.html": "<html>"}
	h.PublishFiles("a", first)
	h.PublishFiles("a", folder("get_rate", "Newer."))
	user := h.Anonymous()

	assert.Equal(t, `["get_rate","0.1.1","a"]`, read(user.Get(v1+"/skills/get-rate"), "[skill.slug,latestVersion.version,owner.handle]"))
	assert.Equal(t, `["0.1.1","0.1.0"]`, read(user.Get(v1+"/skills/get_rate/versions"), "items.#.version"))
	assert.Equal(t, `[["a/b.html","skill.md"]]`, read(user.Get(v1+"/skills/get_rate/versions/0.1.0"), "[version.files.#.path,version.license]"))
	file := user.Get(v1 + "/skills/get_rate/file?version=0.1.0&path=a/b.html").Want(http.StatusOK)
	assert.Equal(t, "<html>", string(file.Body))
	assert.Equal(t, "application/octet-stream", file.Header.Get("Content-Type"))
	refusal(t, user.Get(v1+"/skills/get_rate/file?path=a/b.html"), http.StatusNotFound)
	refusal(t, user.Get(v1+"/skills/get_rate/versions/9.0.0"), http.StatusNotFound)

	assertHolds(t, first, user.Get(v1+"/download?slug=get_rate&version=0.1.0&ownerHandle=a"))
	assertHolds(t, folder("get_rate", "Newer."), user.Get(v1+"/download?slug=get_rate"))
	hubtest.Eventually(t, "the install is counted", func() bool { return h.Skill("a/get_rate").Health.Calls == 1 })
}

func TestResolveFindsTheInstalledVersion(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.PublishFiles("a", folder("sky", "Old."))
	h.PublishFiles("a", folder("sky", "New."))
	for body, want := range map[string]string{"Old.": `["0.1.0","0.1.1"]`, "New.": `["0.1.1","0.1.1"]`, "Edited.": `["0.1.1"]`} {
		hash := sha256.Sum256(fmt.Appendf(nil, "SKILL.md:%x", sha256.Sum256([]byte(folder("sky", body)["SKILL.md"]))))
		assert.Equal(t, want, read(h.Anonymous().Get(fmt.Sprintf("%s/resolve?slug=sky&hash=%x", v1, hash)), "[match.version,latestVersion.version]"))
	}
	hubtest.Eventually(t, "the check is counted", func() bool { return h.Skill("a/sky").Health.Calls == 1 })
	assert.Regexp(t, "^Skill not found", refusal(t, h.Get(v1+"/resolve?slug=new&ownerHandle=a&hash=0"), http.StatusNotFound))
}

func TestABareSlugIsNeverGuessed(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("api/sky"))
	assert.Contains(t, refusal(t, h.Get(v1+"/skills/sky"), http.StatusNotFound), h.URL+"/v1/skills/api/sky/invoke")
	h.PublishFiles("a", folder("sky", "A."))
	assert.Equal(t, "a", read(h.Get(v1+"/skills/sky"), "owner.handle"))

	h.PublishFiles("b.c", folder("sky", "B."))
	for _, path := range []string{"/skills/sky", "/download?slug=sky", "/resolve?slug=sky"} {
		assert.Contains(t, refusal(t, h.Get(v1+path), http.StatusConflict), "@a/sky or @b.c/sky")
	}
	assertHolds(t, folder("sky", "B."), h.Get(v1+"/download?slug=sky&ownerHandle=b.c"))

	h.Delete("/v1/skills/a/sky").Want(http.StatusOK)
	assert.Equal(t, "b.c", read(h.Get(v1+"/skills/sky"), "owner.handle"))
	refusal(t, h.Get(v1+"/skills/sky?ownerHandle=a"), http.StatusGone)
}

func TestSearchAndExploreListPackages(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("a/weather"))
	for _, name := range []string{"rain", "snow", "sun", "wind", "rain"} {
		h.Clock.Advance(time.Hour)
		h.PublishFiles("a", folder(name, h.Clock.Now().String()))
	}
	user := h.Anonymous()
	assert.Equal(t, "4", read(user.Get(v1+"/search?q=weather&limit=500"), "results.#"))
	assert.Equal(t, `["snow","a","0.1.0"]`, read(user.Get(v1+"/search?q=snow"), "results.0.[slug,ownerHandle,version]"))
	assert.Equal(t, `["sun"]`, read(user.Get(v1+"/search?q=sun&mode=exact"), "results.#.slug"))
	assert.Equal(t, `[]`, read(user.Get(v1+"/search?q=weather&mode=exact"), "results"))

	assert.Equal(t, `["rain","wind","sun","snow"]`, read(user.Get(v1+"/skills"), "items.#.slug"))
	assert.Equal(t, `["sun","snow"]`, read(user.Get(v1+"/skills?prefix=s"), "items.#.slug"))
	first := user.Get(v1 + "/skills?sort=createdAt&limit=2")
	assert.Equal(t, `["wind","sun"]`, read(first, "items.#.slug"))
	assert.Equal(t, `[["snow","rain"],null]`, read(user.Get(v1+"/skills?sort=createdAt&limit=2&cursor="+read(first, "nextCursor")), "[items.#.slug,nextCursor]"))
	for _, params := range []string{"sort=stars", "limit=0", "limit=many", "cursor=x"} {
		refusal(t, user.Get(v1+"/skills?"+params), http.StatusBadRequest)
	}
}

func TestAPrivateNamespaceIsLikeNoneWithoutItsToken(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Put("/v1/namespaces/secret", `{"visibility": "private"}`).Want(http.StatusOK)
	h.PublishFiles("secret", folder("pay", "Hidden."))
	member, strangers := h.With(api.ScopeRead, "secret"), []*hubtest.Caller{h.Anonymous(), h.With(api.ScopeRead, "other")}
	missing := refusal(t, h.Get(v1+"/skills/nothing"), http.StatusNotFound)

	for _, path := range []string{"/skills/pay?", "/skills/pay/versions?", "/skills/pay/versions/0.1.0?", "/skills/pay/file?path=SKILL.md", "/download?slug=pay", "/resolve?slug=pay"} {
		for _, owner := range []string{"", "&ownerHandle=secret"} {
			assert.Equal(t, "no-store", member.Get(v1+path+owner).Want(http.StatusOK).Header.Get("Cache-Control"))
			for _, stranger := range strangers {
				assert.Equal(t, missing, refusal(t, stranger.Get(v1+path+owner), http.StatusNotFound))
			}
		}
	}
	for _, path := range []string{"/skills", "/skills?prefix=p", "/search", "/search?q=weather", "/search?q=pay&mode=exact"} {
		assert.Contains(t, read(member.Get(v1+path), "@this"), "secret")
		for _, stranger := range strangers {
			assert.NotContains(t, read(stranger.Get(v1+path), "@this"), "pay")
		}
	}

	h.PublishFiles("open", folder("pay", "Public."))
	assertHolds(t, folder("pay", "Public."), strangers[0].Get(v1+"/download?slug=pay"))
	refusal(t, member.Get(v1+"/download?slug=pay"), http.StatusConflict)
}
