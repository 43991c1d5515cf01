package hubtest

import (
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/pgtest"
)

// Exec runs SQL on the hub's database, to make rows that the API would not store, or not quickly.
func (h *Hub) Exec(sql string, args ...any) {
	h.t.Helper()
	conn, err := pgx.Connect(h.t.Context(), h.database)
	require.NoError(h.t, err)
	defer func() { _ = conn.Close(h.t.Context()) }()
	_, err = conn.Exec(h.t.Context(), sql, args...)
	require.NoError(h.t, err)
}

// JoinMetered is Join. bytesRead counts what the new replica reads from the database while work runs.
func (h *Hub) JoinMetered() (replica *Hub, bytesRead func(work func()) int) {
	h.t.Helper()
	link := pgtest.NewProxy(h.t, h.database)
	return h.Join(func(c *hub.Config) { c.DatabaseURL = link.URL() }), func(work func()) int {
		before := link.Received()
		work()
		return int(link.Received() - before)
	}
}
