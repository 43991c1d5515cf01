//go:build e2e

package upgrade

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

// pgbouncer returns the URL of a new database behind the real PgBouncer. It is on
// a Unix socket, since a TCP port would open the superuser to every local user.
func pgbouncer(t *testing.T, mode string, poolSize int) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer" // Debian's, which only root has on PATH
	}
	database, err := pgx.ParseConfig(pgtest.Database(t))
	require.NoError(t, err)
	dir, err := os.MkdirTemp("/tmp", "pgbouncer-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	settings := filepath.Join(dir, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
hub = host=%s port=%d dbname=%s user=%s
[pgbouncer]
unix_socket_dir = %s
auth_type = any
pool_mode = %s
default_pool_size = %d
server_round_robin = 1
log_connections = 0
log_disconnections = 0
`, database.Host, database.Port, database.Database, database.User, dir, mode, poolSize), 0o600))

	// The hubs' cleanups still need it.
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), program, settings)
	cmd.Stderr = t.Output()
	pgtest.AsOwner(t, cmd, dir, settings)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	url := "postgres://skillshub@/hub?port=6432&host=" + dir
	hubtest.Eventually(t, "PgBouncer answers", func() bool {
		conn, err := pgx.Connect(t.Context(), url)
		return err == nil && conn.Close(t.Context()) == nil
	})
	return url
}

func TestE2EBehindPgBouncer(t *testing.T) {
	t.Parallel()
	for mode, pool := range map[string]struct {
		size  int
		param string
	}{"transaction": {4, "&pgbouncer=true"}, "session": {50, ""}} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			url, endpoint := pgbouncer(t, mode, pool.size)+pool.param, hubtest.NewEndpoint(t).Play(play)
			var migrating sync.WaitGroup
			for range 6 {
				migrating.Go(func() {
					if store, err := postgres.Open(t.Context(), url); assert.NoError(t, err) {
						store.Close()
					}
				})
			}
			migrating.Wait()

			first, second := startHub(t, "--database-url", url), startHub(t, "--database-url", url)
			r := fill(t, first, endpoint)
			writer, reader := admin(t, first.URL), admin(t, second.URL)
			var slowest time.Duration
			for i := range 5 {
				path := fmt.Sprint("/v1/namespaces/team", i)
				writer.must("PUT "+path, "{}")
				written := time.Now()
				hubtest.Eventually(t, "the replicas agree", func() bool { return reader.status("GET "+path) == http.StatusOK })
				slowest = max(slowest, time.Since(written))
			}
			t.Log("the replicas agreed within", slowest)
			delete(r.Replies, "/v1/namespaces")
			delete(r.Replies, "/v1/audit?limit=100")
			r.verify(reader)
			hubtest.Eventually(t, "a job has sent the notice", func() bool {
				for _, call := range endpoint.Calls() {
					if strings.Contains(string(call.Body), "deprecated") {
						return true
					}
				}
				return false
			})
			assert.NotContains(t, first.Output()+second.Output(), "SQLSTATE")
		})
	}
}

func TestE2ETransactionPoolingWithoutTheSettingNamesIt(t *testing.T) {
	t.Parallel()
	url := pgbouncer(t, "transaction", 2)
	var err error
	// The first start may be lucky in its connections. What it prepared stays there.
	for try := 0; try < 5 && err == nil; try++ {
		var store *postgres.Store
		if store, err = postgres.Open(t.Context(), url); err == nil {
			store.Close()
		}
	}
	require.ErrorContains(t, err, "add pgbouncer=true")
}
