package cli

import (
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestPublishCarriesOnThroughACollection(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	root := tree(t, map[string]string{
		"a/todo/SKILL.md":       skillText("todo", "one"),
		"a/todo/inner/SKILL.md": skillText("inner", "inside"),
		"b/notes/SKILL.md":      skillText("notes", "one"),
		"c/notes/SKILL.md":      skillText("notes", "one"),
		"d/notes/SKILL.md":      skillText("notes", "two"),
		"broken/skill.yaml":     "name: broken\ndescription: Breaks.\nentry: gone.py\n",
		"app/SKILL.md":          "---\nname: app\ndescription: Needs another.\ndependencies: [team/notes]\n---\nGo.\n",
	})
	planned := parse[[]outcome[api.Published]](t, sh.run(exitFailed, "publish", root, "--namespace", "team", "--dry-run", "--json"))
	require.Len(t, planned, 7)
	assert.Empty(t, hubtest.Items[api.Skill](sh.Caller, "/v1/skills"))

	said := sh.run(exitFailed, "publish", root, "--namespace", "team")
	for _, want := range []string{
		"[1/7] " + root + "/a/todo: published team/todo@0.1.0", "published team/inner@0.1.0", "published team/app@0.1.0",
		"c/notes: skipped, as a copy of " + root + "/b/notes", "d/notes: DUPLICATE_NAME", "skill.yaml:3",
		"7 skills: 4 published, 1 skipped as copies, 2 failed",
	} {
		assert.Contains(t, said, want)
	}
	assert.Len(t, hubtest.Items[api.Version](sh.Caller, "/v1/skills/team/notes/versions"), 1)
	assert.Contains(t, sh.run(exitOK, "publish", root+"/b", root+"/c", "--namespace", "team"), "1 already published, 1 skipped as copies, 0 failed")
	assert.Contains(t, sh.run(exitFailed, "publish", root, "--namespace", "team", "--name", "x"), "--name is for one skill")
	assert.Contains(t, sh.run(exitOK, "publish", root+"/d/notes/SKILL.md", "--namespace", "team", "--name", "memo"), "published team/memo@0.1.0")
	assert.Contains(t, sh.run(exitFailed, "publish", save(t, "m.json", thinManifest), "--namespace", "team"), `says "a" and --namespace says "team"`)
}

func TestVariantsThatClaimOneNameTakeTheirFolders(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	root := tree(t, map[string]string{
		"pdf-official/SKILL.md": skillText("pdf", "one"), "pdf-community/SKILL.md": skillText("pdf", "two"), "download/SKILL.md": skillText("todo", "three"),
	})
	said := sh.run(exitOK, "publish", root, "--namespace", "team")
	for _, name := range []string{"pdf-official", "pdf-community", "todo"} {
		assert.Contains(t, said, "published team/"+name+"@0.1.0")
	}
}

func TestPublishWaitsOutARateLimit(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	run := standIn(t, map[string]http.HandlerFunc{"POST /v1/skills": func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) < 10 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		_, _ = io.WriteString(w, `{"version": "0.1.0"}`)
	}})
	code, _, stderr := run("publish", tree(t, map[string]string{"SKILL.md": skillText("todo", "one")}), "--namespace", "team")
	assert.Equal(t, exitOK, code, stderr)
	assert.EqualValues(t, 10, tries.Load())
}

func TestAHeldPackageIsShownAndReleased(t *testing.T) {
	t.Parallel()
	sh, dir := newShell(t), t.TempDir()
	root := tree(t, map[string]string{"SKILL.md": skillText("todo", "Hidden: \U000e0069\U000e0067\U000e006e\U000e006f\U000e0072\U000e0065")})
	_, stdout, _ := execute(t, "validate", root)
	assert.Equal(t, root+": todo is valid but would be held\n", stdout)
	assert.Regexp(t, `(?s)\(held; instructions\).*severe: SKILL.md:5:.*skillshub release team/todo@0.1.0`, sh.run(exitOK, "publish", root, "--namespace", "team"))
	assert.Contains(t, sh.run(exitOK, "holds"), "team/todo@0.1.0")
	sh.run(exitFailed, "install", "team/todo@0.1.0", "--dir", dir)

	sh.run(exitOK, "release", "team/todo@0.1.0")
	assert.Contains(t, sh.run(exitOK, "holds"), "No version is held")
	for _, target := range []string{"team/todo", "team/todo@0.1.0"} {
		assert.Regexp(t, `(?s)Kind +instructions.*\nSKILL.md +\d+.*severe +SKILL.md:5`, sh.run(exitOK, "show", target))
	}
	sh.run(exitOK, "install", "team/todo", "--dir", dir)
}

func TestSignedPackages(t *testing.T) {
	t.Parallel()
	for _, required := range []bool{false, true} {
		sh := newShell(t)
		sh.Put("/v1/namespaces/my_team", map[string]any{"require_signature": required})
		key, _ := sh.signer("my_team")
		publish := func(name, body string) (root, said string) {
			root = tree(t, map[string]string{"SKILL.md": skillText(name, body)})
			return root, sh.run(exitOK, "publish", root, "--namespace", "my-team", "--sign", key)
		}
		root, said := publish("to-do", "one")
		assert.Contains(t, said, ": published my_team/to-do@0.1.0")
		_, said = publish("to-do", "one")
		assert.Contains(t, said, "already published my_team/to-do@0.1.0")
		_, said = publish("to_do", "two")
		assert.Contains(t, said, ": published my_team/to-do@0.1.1")
		assert.Contains(t, sh.run(exitOK, "verify", "my_team/to_do", "--key", key+".pub"), "my_team/to-do@0.1.1 is signed by")

		armored, err := sh.Client.Signature(t.Context(), "my_team", "to-do", "0.1.0")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(root+".sig", armored, 0o600))
		sh.run(exitOK, "publish", root, "--namespace", "my_team", "--as-version", "0.1.0", "--signature", root+".sig")
		offline := []string{"verify", root, "--key", key + ".pub", "--namespace", "my_team", "--as-version", "0.1.0"}
		sh.run(exitOK, offline...)
		require.NoError(t, os.Chmod(filepath.Join(root, "SKILL.md"), 0o755))
		sh.run(exitFailed, offline...)
	}
}

func TestScaffoldsPublishAsTheyAre(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		if len(call.Params) <= len("{}") {
			hubtest.Echo(w, call)
			return
		}
		hubtest.Answer(http.StatusOK, `{"status": "ok", "result": {"words": 4}}`)(w, call)
	})
	for kind, folder := range map[string]string{"instructions": "Sum Notes", "script": "count_words", "endpoint": "count-terms"} {
		folder = filepath.Join(t.TempDir(), folder)
		code, _, stderr := execute(t, "init", folder, "--kind", kind, "--namespace", "team")
		require.Equal(t, exitOK, code, stderr)
		published := parse[[]outcome[api.Published]](t, sh.run(exitOK, "publish", folder, "--namespace", "team", "--endpoint", sh.Endpoint.URL, "--json"))
		assert.EqualValues(t, kind, published[0].Result.Kind)
		assert.Empty(t, published[0].Result.Findings)

		code, _, stderr = execute(t, "init", folder, "--kind", kind)
		assert.Equal(t, exitFailed, code)
		assert.Contains(t, stderr, "nothing was written")
	}
}

func TestAFolderOfManifestsIsPublishedDependenciesFirst(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"a.json":        string(hubtest.Manifest("team/app").Needs("team/library@^1").JSON()),
		"b/library.yml": string(hubtest.Manifest("team/library").Needs("team/base").JSON()),
		"c.YAML":        string(hubtest.Manifest("team/base").JSON()),
		"broken.yaml":   "skill:\n  name: [\n",
		"compose.yaml":  "services: {}\n",
		".old/a.json":   string(hubtest.Manifest("team/old").JSON()),
	}
	for _, target := range []string{tree(t, files), save(t, "all.zip", string(hubtest.Zip(files)))} {
		sh := newShell(t)
		said := sh.run(exitFailed, "publish", target, "--endpoint", sh.Endpoint.URL)
		assert.Regexp(t, `(?s)published team/base@.*published team/library@.*published team/app@`, said)
		assert.Contains(t, said, "broken.yaml: MALFORMED")
		assert.Contains(t, said, "1 of 4 files failed")
	}
}

func TestManifestsBesideAPackageAreNamedAsSkipped(t *testing.T) {
	t.Parallel()
	run := standIn(t, map[string]http.HandlerFunc{"POST /v1/skills": func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"version": "0.1.0"}`)
	}})
	root := tree(t, map[string]string{
		"doc/SKILL.md": skillText("doc", "one"),
		"a.json":       string(hubtest.Manifest("team/app").JSON()),
		".old/a.json":  string(hubtest.Manifest("team/old").JSON()),
		"package.json": `{"name": "app"}`,
		"player.json":  `{"skill": {"level": 3}}`,
	})
	code, _, stderr := run("publish", root, "--namespace", "team", "--json")
	assert.Equal(t, exitOK, code, stderr)
	assert.Regexp(t, `^\S+/a\.json: this manifest is skipped.*give its own path\n$`, stderr)
	_, _, stderr = run("publish", root, root+"/a.json", "--namespace", "team")
	assert.NotContains(t, stderr, "skipped")
}

func TestTheEndpointFlagIsWhatIsChecked(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	withEndpoint := func(name string, endpoint any) string {
		return save(t, "m.json", string(hubtest.Manifest("team/"+name).With("endpoint", endpoint).JSON()))
	}
	for name, own := range map[string]any{"variable": "${SKILL_URL}", "bare": "localhost:8080", "empty": "", "null": nil} {
		file := withEndpoint(name, own)
		assert.Contains(t, sh.run(exitFailed, "publish", file), "/skill/endpoint")
		assert.Contains(t, sh.run(exitFailed, "publish", file, "--endpoint", "nowhere"), "not an http or https URL")
		sh.run(exitOK, "publish", file, "--endpoint", sh.Endpoint.URL, "--namespace", "team")
		assert.Contains(t, sh.Skill("team/"+name).Endpoint, sh.Endpoint.URL)
	}
	// The manifest is served as it was sent.
	assert.Contains(t, sh.run(exitFailed, "publish", withEndpoint("secret", "https://me:pw@${HOST}/"), "--endpoint", sh.Endpoint.URL), "/skill/endpoint")
}

func TestAZipWithNamesInACodePageSaysHowToPackIt(t *testing.T) {
	t.Parallel()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range []string{"SKILL.md", "\xcb\xb5\xc3\xf7.md"} { // 说明 in GBK
		_, err := writer.CreateHeader(&zip.FileHeader{Name: name, NonUTF8: true})
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	_, _, said := execute(t, "validate", save(t, "skill.zip", archive.String()))
	assert.Regexp(t, `"\?{4}\.md" .*GBK.*7z`, said)
}
