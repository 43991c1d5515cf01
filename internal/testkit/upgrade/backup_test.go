//go:build e2e

package upgrade

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

// follow runs the commands under a heading of docs/operate/data.md, as they stand there.
func follow(t *testing.T, heading, dir string, env ...string) {
	t.Helper()
	page, err := os.ReadFile("../../../docs/operate/data.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)# " + heading + "\n.*?```sh\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, block, heading)
	for try := 1; ; try++ {
		cmd := exec.CommandContext(t.Context(), "sh", "-e")
		cmd.Dir, cmd.Env, cmd.Stdin = dir, append(os.Environ(), env...), bytes.NewReader(block[1])
		output, err := cmd.CombinedOutput()
		if try == 5 || !bytes.Contains(output, []byte("deadlock detected")) {
			require.NoError(t, err, "%s", output)
			return
		}
	}
}

func requireCredential(c caller, endpoint *hubtest.Endpoint) {
	c.t.Helper()
	before := len(endpoint.Calls())
	c.must("POST "+rate+"/invoke", hello)
	var sent []string
	for _, call := range endpoint.Calls()[before:] {
		sent = append(sent, call.Request.Header.Get("Authorization"))
	}
	require.Contains(c.t, sent, credential)
}

func TestE2EMoveFromThePrivateDatabase(t *testing.T) {
	t.Parallel()
	private, endpoint, dir := startHub(t), hubtest.NewEndpoint(t).Play(play), t.TempDir()
	r := fill(t, private, endpoint)
	follow(t, "The private PostgreSQL", dir, "SKILLSHUB_DATA_DIR="+private.DataDir)
	private.Stop()

	// The new owner is no superuser, as with a managed database.
	external := pgtest.Database(t)
	execute(t, connect(t, external), `DO $$ BEGIN
		EXECUTE format('CREATE ROLE %I LOGIN; ALTER DATABASE %1$I OWNER TO %1$I', current_database()); END $$`)
	external += "&user=" + connect(t, external).Config().Database
	follow(t, "Restore", dir, "DB="+external)
	c := admin(t, startHub(t, "--database-url", external).URL)
	r.verify(c)
	requireCredential(c, endpoint)
	c.must("POST /v1/skills?endpoint="+endpoint.URL, string(hubtest.Manifest("acme/after").JSON()))
}

func TestE2ERestoreUnderRunningReplicas(t *testing.T) {
	t.Parallel()
	url, endpoint, dir := pgtest.Database(t), hubtest.NewEndpoint(t).Play(play), t.TempDir()
	first, link := startHub(t, "--database-url", url), pgtest.NewProxy(t, url)
	r := fill(t, first, endpoint)
	watching, away := admin(t, first.URL), admin(t, startHub(t, "--database-url", link.URL()).URL)
	follow(t, "Back up", dir, "DB="+url)

	const notes = "/v1/skills/acme/notes/versions/1.0.0/files/SKILL.md"
	publishNotes := func(text string) {
		watching.must("POST /v1/skills?namespace=acme&version=1.0.0", string(hubtest.Zip(map[string]string{"SKILL.md": hubtest.SkillMD("notes", "Keeps notes.", text)})))
	}
	lost := watching.object("POST /v1/tokens", `{"name": "lost", "scopes": ["read"]}`)["token"].(string)
	watching.must("POST /v1/skills?endpoint="+endpoint.URL, string(hubtest.Manifest("acme/lost").JSON()))
	publishNotes("First draft.")
	away.await(notes, "First draft.")
	link.Cut()

	follow(t, "Restore", dir, "DB="+url)
	hubtest.Eventually(t, "the replica reloads", func() bool { return watching.status("GET /v1/skills/acme/lost") == http.StatusNotFound })
	assert.Equal(t, http.StatusNotFound, watching.status("GET "+notes))
	r.verify(watching)
	// The log passes the absent replica's position before it looks again.
	publishNotes("Second draft.")
	for range 10 {
		watching.must("POST /v1/tokens", `{"name": "later", "scopes": ["read"]}`)
	}
	link.Restore()
	for _, c := range []caller{watching, away} {
		c.await(notes, "Second draft.")
		assert.Equal(t, http.StatusNotFound, c.status("GET /v1/skills/acme/lost"))
		assert.Equal(t, http.StatusUnauthorized, c.as(lost).status("GET "+rate))
		requireCredential(c, endpoint)
	}
}
