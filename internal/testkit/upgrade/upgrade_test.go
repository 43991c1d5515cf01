package upgrade

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/secrets"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

const dumpFile, recordFile = "database.sql", "record.json"

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn
}

func execute(t *testing.T, conn *pgx.Conn, statements string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), statements)
	require.NoError(t, err)
}

func loadFixture(t *testing.T, dir string) (url string, r record) {
	t.Helper()
	dump, err := os.ReadFile(filepath.Join(dir, dumpFile))
	require.NoError(t, err)
	recorded, err := os.ReadFile(filepath.Join(dir, recordFile))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(recorded, &r))
	url = pgtest.Database(t)
	execute(t, connect(t, url), string(dump))
	return url, r
}

func openFixture(t *testing.T, dir string) {
	t.Helper()
	url, r := loadFixture(t, dir)
	keys, err := secrets.ParseKeys(secretKey)
	require.NoError(t, err)
	// The recorded endpoint's port may be anyone's by now.
	endpoint, guard := hubtest.NewEndpoint(t), outbound.NewGuard(nil)
	guard.AllowListener(netip.MustParseAddrPort(strings.TrimPrefix(endpoint.URL, "http://")))
	// Polls go by the database's clock, so a young fixture is made to act as an old one will.
	execute(t, connect(t, url), "UPDATE tasks SET next_poll_at = now() WHERE next_poll_at IS NOT NULL")
	h := hubtest.Start(t, func(c *hub.Config) {
		c.DatabaseURL, c.SecretKeys, c.PublicURL, c.Guard, c.Now = url, keys, publicURL, guard, func() time.Time { return r.At }
	})
	c := admin(t, h.URL)
	r.verify(c)
	identity, err := h.Replica.API.Vault.Identity("acme", r.Endpoint)
	require.NoError(t, err)
	assert.Equal(t, credential, identity.Value)

	c.as(r.Token).must("POST /v1/skills/acme/send_mail/invoke", `{"request_id": "once", "params": {"text": "hello"}}`)
	assert.Empty(t, endpoint.Calls(), "a request_id is still remembered")
	if r.Parked != "" {
		c.must("PUT /v1/skills/acme/pay/versions/1.0.0/endpoint", `{"url": "`+endpoint.URL+`"}`)
		c.must("POST /v1/approvals/"+r.Parked, `{"decision": "approve"}`)
		c.await("/v1/tasks/"+r.Parked, `"status":"ok"`)
	}
	h.Publish(hubtest.Manifest("acme/get_rate@2.0.0").With("endpoint", endpoint.URL))
	c.must("POST "+rate+"/invoke?version=2.0.0", hello)
}

func TestEveryReleasesDatabaseOpens(t *testing.T) {
	t.Parallel()
	fixtures, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, fixtures)
	for _, fixture := range fixtures {
		t.Run(fixture.Name(), func(t *testing.T) {
			t.Parallel()
			openFixture(t, filepath.Join("testdata", fixture.Name()))
		})
	}
}

func TestMigrationGivesWayWhileATableIsInUse(t *testing.T) {
	t.Parallel()
	url, _ := loadFixture(t, "testdata/schema-4")
	backup, replica := connect(t, url), connect(t, url)
	execute(t, backup, "BEGIN; SELECT FROM versions")
	migrated := make(chan error, 1)
	go func() {
		store, err := postgres.Open(t.Context(), url)
		if err == nil {
			store.Close()
		}
		migrated <- err
	}()
	hubtest.Eventually(t, "the migration waits for the table", func() (waiting bool) {
		const query = "SELECT EXISTS (SELECT FROM pg_locks WHERE relation = 'versions'::regclass AND NOT granted)"
		require.NoError(t, replica.QueryRow(t.Context(), query).Scan(&waiting))
		return waiting
	})
	execute(t, replica, "SET lock_timeout = '30s'; SELECT FROM versions")
	require.Empty(t, migrated)
	execute(t, backup, "COMMIT")
	require.NoError(t, <-migrated)
}
