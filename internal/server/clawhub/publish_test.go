package clawhub_test

import (
	"bytes"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/testkit/hubtest"
)

type object = map[string]any

// stage uploads files as today's client does, and returns the publish of "sky".
func stage(c *hubtest.Caller, owner, version string, files map[string]string) object {
	var staged []object
	for path, content := range files {
		url := read(c.Post(v1+"/skills/-/upload-url", object{"path": path}), "uploadUrl")
		staged = append(staged, object{"path": path, "storageId": read(c.Post(strings.TrimPrefix(url, c.URL), content), "storageId")})
	}
	return object{"slug": "sky", "ownerHandle": owner, "version": version, "tags": []string{"latest"}, "files": staged}
}

func publish(c *hubtest.Caller, owner, version string, files map[string]string) *hubtest.Reply {
	return c.Post(v1+"/skills", stage(c, owner, version, files))
}

func TestPublishByUploads(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	owner := h.With(api.ScopePublish, "a.*")
	files := folder("other-name", "Steps.")
	files["a/b.png"], files["a/__init__.py"] = "\x89PNG\xff", ""

	reply := h.Join().As(owner.Token).Post(v1+"/skills", stage(owner, "a.b", "1.0.0", files))
	assert.Equal(t, `[true,"a.b/sky@1.0.0","published"]`, read(reply, "[ok,versionId,publicationStatus]"))
	publish(owner, "a.b", "2.0.0", folder("sky", "Two.")).Want(http.StatusOK)
	assertHolds(t, files, h.Get(v1+"/download?slug=sky&version=1.0.0"))

	assert.Contains(t, read(publish(owner, "a.b", "1.0.1", folder("sky", "A backport.")), "versionId"), "not the current version")
}

func TestTheTagLatestPromotesAScriptsNewMajor(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	script := map[string]string{"skill.yaml": "name: sky\ndescription: Tells the weather.\nentry: run.py\n", "run.py": "def run(params): ...\n", "USAGE.md": "Ask."}
	publish(h.Caller, "a", "1.0.0", script).Want(http.StatusOK)
	beta := stage(h.Caller, "a", "2.0.0", script)
	beta["tags"] = []string{"beta"}
	h.Post(v1+"/skills", beta).Want(http.StatusOK)
	assert.Equal(t, `["1.0.0"]`, read(h.Get(v1+"/search?q=weather"), "results.#.version"))
	publish(h.Caller, "a", "3.0.0", script).Want(http.StatusOK)
	assert.Equal(t, "3.0.0", h.Skill("a/sky").Version)
}

func TestPublishByMultipart(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	files := folder("sky", "Steps.")
	files["docs/汇率 1.md"] = "Notes."
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(t, form.WriteField("payload", `{"slug": "sky", "version": "1.0.0", "tags": ["latest"]}`))
	for _, path := range slices.Sorted(maps.Keys(files)) {
		part, err := form.CreateFormFile("files", path)
		require.NoError(t, err)
		_, _ = part.Write([]byte(files[path]))
	}
	lastPartEnds := body.Len()
	require.NoError(t, form.Close())
	send := func(c *hubtest.Caller, body []byte) *hubtest.Reply {
		c.Header.Set("Content-Type", form.FormDataContentType())
		return c.Post(v1+"/skills", body)
	}

	owner := h.With(api.ScopePublish, "a")
	for _, cut := range []int{0, 10, lastPartEnds - len("\r\nNotes."), lastPartEnds} {
		refusal(t, send(owner, body.Bytes()[:cut]), http.StatusBadRequest)
	}
	assert.Contains(t, refusal(t, send(h.With(api.ScopePublish, "a", "b"), body.Bytes()), http.StatusBadRequest), "--owner NAMESPACE")
	assert.Equal(t, "a/sky", read(send(owner, body.Bytes()), "skillId"))
	send(owner, bytes.TrimSpace(body.Bytes())).Want(http.StatusOK)
	assertHolds(t, files, h.Get(v1+"/download?slug=sky"))
}

func TestAHeldPublishSaysSo(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	owner := h.With(api.ScopePublish, "a")
	publish(owner, "a", "1.0.0", folder("sky", "Steps.")).Want(http.StatusOK)
	held := publish(owner, "a", "1.0.1", folder("sky", "Hello\U000E0072\U000E0075\U000E006E\U000E0020\U000E0069\U000E0074"))
	assert.Equal(t, "pending", read(held, "publicationStatus"))
	assert.Regexp(t, `^a/sky@1.0.1; held until an admin releases it; .* at SKILL.md:6$`, read(held, "versionId"))

	user := h.Anonymous()
	assert.Equal(t, `["1.0.0"]`, read(user.Get(v1+"/skills/sky/versions"), "items.#.version"))
	assert.Equal(t, "1.0.0", read(user.Get(v1+"/resolve?slug=sky&hash=0"), "latestVersion.version"))
	assert.Contains(t, refusal(t, user.Get(v1+"/download?slug=sky&version=1.0.1"), http.StatusForbidden), "ask an admin")
	assert.Contains(t, refusal(t, publish(owner, "a", "1.0.1", folder("sky", "Mended.")), http.StatusConflict), "--version 1.0.2")
}

func TestPublishesThatAreRefused(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	owner := h.With(api.ScopePublish, "a")
	for _, path := range []string{"/skills", "/skills/-/upload-url", "/uploads"} {
		refusal(t, h.Anonymous().Post(v1+path, "{}"), http.StatusUnauthorized)
		refusal(t, h.With(api.ScopeRead, "a").Post(v1+path, "{}"), http.StatusForbidden)
	}
	refusal(t, publish(owner, "b", "1.0.0", folder("sky", "Steps.")), http.StatusForbidden)
	refusal(t, owner.Post(v1+"/skills", "not JSON"), http.StatusBadRequest)
	refusal(t, owner.Post(v1+"/uploads", make([]byte, 10<<20+1)), http.StatusRequestEntityTooLarge)

	staged := stage(owner, "a", "1.0.0", folder("sky", "Steps."))
	assert.Contains(t, refusal(t, h.Post(v1+"/skills", staged), api.CodeInvalidRequest.Status()), "has not uploaded")
	staged["files"] = slices.Repeat(staged["files"].([]object), bundle.MaxFiles+1)
	refusal(t, owner.Post(v1+"/skills", staged), http.StatusRequestEntityTooLarge)

	invalid := api.CodeInvalidPackage.Status()
	assert.Contains(t, refusal(t, publish(owner, "a", "1.0.0", map[string]string{"SKILL.md": "---\nname: [\n---\n"}), invalid), "SKILL.md:")
	escaping := refusal(t, publish(owner, "a", "1.0.0", map[string]string{"../\x1b[2Jout": "x"}), invalid)
	assert.NotContains(t, escaping, "\x1b")
	assert.Equal(t, "[]", read(h.Get(v1+"/skills"), "items"))
}

func TestTheReplySaysWhyLatestDidNotMove(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	reply := func(version string) string {
		return read(publish(h.Caller, "a", version, folder("sky", version)), "versionId")
	}
	assert.Equal(t, "a/sky@1.0.0-rc.1", reply("1.0.0-rc.1"))
	assert.Equal(t, "a/sky@1.0.0", reply("1.0.0"))
	assert.Contains(t, reply("2.0.0-beta.1"), "latest stays 1.0.0, since a pre-release never replaces a stable version")
	assert.Contains(t, reply("0.9.0"), "latest stays 1.0.0, which is higher")
	assert.Equal(t, "1.0.0", h.Skill("a/sky").Version)
}
