package pgtest_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestDatabasesShareNothing(t *testing.T) {
	t.Parallel()
	for range 2 {
		_, err := connect(t, pgtest.Database(t)).Exec(t.Context(), "CREATE TABLE mine ()")
		require.NoError(t, err)
	}
}

func TestProxyCutsAndRestores(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	proxy := pgtest.NewProxy(t, url)
	conn := connect(t, proxy.URL())
	_, err := conn.Exec(t.Context(), "CREATE TABLE kept ()")
	require.NoError(t, err)

	proxy.Cut()
	require.Error(t, conn.Ping(t.Context()))
	_, err = pgx.Connect(t.Context(), proxy.URL())
	require.Error(t, err)
	require.NoError(t, connect(t, url).Ping(t.Context()), "the database itself stays up")

	proxy.Restore()
	_, err = connect(t, proxy.URL()).Exec(t.Context(), "SELECT FROM kept")
	require.NoError(t, err)
}
