//go:build e2e

package upgrade

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

var fixtureDir = flag.String("fixture", "", "keep the recorded fixture in this folder")

// notSQL matches a dump's comments, psql commands and empty lines, and settings that older servers lack.
var notSQL = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|SET transaction_timeout .*|)\n`)

func TestE2ERecordAFixture(t *testing.T) {
	t.Parallel()
	url, endpoint := pgtest.Database(t), hubtest.NewEndpoint(t).Play(play)
	hasty := startHub(t, "--database-url", url, "--zombie-after", "1s")
	c := admin(t, hasty.URL)
	c.must("POST /v1/skills?endpoint="+endpoint.URL, string(hubtest.Manifest("attic/idle").JSON()))
	hubtest.Eventually(t, "there is a zombie", func() bool { return bytes.Contains(c.must("POST /v1/admin/sweep", ""), []byte(`"to":"zombie"`)) })
	hasty.Stop()

	h := startHub(t, "--database-url", url, "--embedding-url", endpoint.URL, "--embedding-model", "tiny")
	r, conn := fill(t, h, endpoint), connect(t, url)
	r.Replies["/v1/skills?state=zombie"] = admin(t, h.URL).object("GET /v1/skills?state=zombie", "")
	hubtest.Eventually(t, "there are vectors, and a webhook that is gone", func() (stored bool) {
		require.NoError(t, conn.QueryRow(t.Context(), "SELECT EXISTS (TABLE embeddings) AND EXISTS (TABLE webhook_pauses)").Scan(&stored))
		return stored
	})
	hubtest.Eventually(t, "nothing is left to learn", func() bool {
		return !regexp.MustCompile(`\nskillshub_learning_pending [^0]`).Match(admin(t, h.URL).must("GET /metrics", ""))
	})
	h.Stop()

	// With this setting, stored text can be read in the dump.
	cmd := exec.CommandContext(t.Context(), "pg_dump", "--inserts", "--no-owner", "--no-privileges", "--dbname", url)
	cmd.Env, cmd.Stderr = append(os.Environ(), "PGOPTIONS=-c bytea_output=escape"), t.Output()
	dump, err := cmd.Output()
	require.NoError(t, err)
	// An upload, a lease and an ended session last hours at most, and River's tables are its own affair.
	for _, table := range regexp.MustCompile(`CREATE TABLE public\.(\w+)`).FindAllStringSubmatch(string(dump), -1) {
		if name := table[1]; !regexp.MustCompile(`^(river_|(uploads|source_leases|ended_sessions|sent_forms)$)`).MatchString(name) {
			assert.True(t, bytes.Contains(dump, []byte("INSERT INTO public."+name+" ")), "fill stores nothing in %s", name)
		}
	}
	recorded, err := json.MarshalIndent(r, "", "\t")
	require.NoError(t, err)
	dir := cmp.Or(*fixtureDir, t.TempDir())
	require.NoError(t, os.MkdirAll(dir, 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(dir, dumpFile), notSQL.ReplaceAll(dump, nil), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, recordFile), append(recorded, '\n'), 0o600))
	openFixture(t, dir)
}
