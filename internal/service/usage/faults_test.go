package usage_test

import (
	"context"
	"net/http"
	"runtime"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// startWithDatabase also returns a way to run SQL on the hub's database.
func startWithDatabase(t *testing.T) (h *hubtest.Hub, execute func(sql string)) {
	t.Helper()
	var database string
	h = calltest.Start(t, func(c *hub.Config) { database = c.DatabaseURL })
	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close(context.Background()) })
	return h, func(sql string) {
		_, err := db.Exec(t.Context(), sql)
		require.NoError(t, err)
	}
}

func TestDroppedBatchIsCounted(t *testing.T) {
	h, execute := startWithDatabase(t)
	h.Publish(calltest.Idempotent("acme/read"))
	calltest.PutHook(h.Caller, "audit", calltest.After("", api.Action{Type: api.ActionWebhook, URL: h.Endpoint.URL}))
	execute("ALTER TABLE calls ADD CHECK (false)")
	for range 3 {
		calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Hello))
	}
	hubtest.Eventually(t, "health counts the calls", func() bool { return h.Skill("acme/read").Health.Calls == 3 })
	metrics := string(h.Get("/metrics").Body)
	assert.Contains(t, metrics, "gateway_calls_unlogged_total 3\n")
	assert.Contains(t, metrics, `deliveries_total{outcome="dropped"} 3`+"\n")
}

func TestFullDiskIsNamedAndLosesNoCall(t *testing.T) {
	h, execute := startWithDatabase(t)
	h.Publish(calltest.Idempotent("acme/read"))
	h.Publish(calltest.Acting("acme/pay"))
	fail := "RAISE disk_full"
	if runtime.GOOS == "linux" {
		fail = "COPY (SELECT 1) TO '/dev/full'" // the kernel's own ENOSPC
	}
	execute("CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + fail + "; END $$")
	for _, table := range []string{"versions", "claims", "calls"} {
		execute("CREATE TRIGGER fail BEFORE INSERT ON " + table + " EXECUTE FUNCTION fail()")
	}

	calltest.Served(t, calltest.Post(h.Caller, "acme/read", calltest.Numbered("r1")))
	for _, reply := range []*hubtest.Reply{
		h.Submit(hubtest.Manifest("acme/new")), calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r2")), h.Get("/v1/calls"),
	} {
		assert.Contains(t, string(reply.Want(http.StatusServiceUnavailable).Body), "the database's disk is full")
	}

	execute("DROP FUNCTION fail CASCADE")
	assert.Equal(t, []string{"r2", "r1"}, calltest.Logged(h.Caller, ""))
	h.Publish(hubtest.Manifest("acme/new"))
}
