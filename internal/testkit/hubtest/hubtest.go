// Package hubtest starts real replicas for tests: the wiring of the package hub,
// on a database from pgtest, behind an HTTP server on loopback.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
//
//	h := hubtest.Start(t)
//	h.Publish(hubtest.Manifest("finance/get_rate@1.0.0"))
//	h.Anonymous().Get("/v1/skills/finance/get_rate").Want(http.StatusOK)
//
// Every reply, whichever client asked for it, is held against openapi.yaml.
package hubtest

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/pgtest"
)

const (
	// AdminToken is every test hub's.
	AdminToken = "admin-token-for-tests"
	// Day is the unit of the sweeper's rules.
	Day = 24 * time.Hour
)

// Option adjusts a replica before it starts.
type Option func(*hub.Config)

// Hub is one running replica. As a Caller, it is the admin.
type Hub struct {
	*Caller
	// Replica gives the services, for what HTTP cannot show.
	Replica *hub.Hub
	// Clock and Endpoint are shared by the replicas of one database.
	Clock    *Clock
	Endpoint *Endpoint
	// Stop ends the replica before the test does.
	Stop func()

	database string
}

// Start runs a replica on a new database until t ends. It may call loopback, has
// no rate limit, and sweeps only when asked.
func Start(t testing.TB, options ...Option) *Hub {
	t.Helper()
	shared := Hub{Clock: newClock(), Endpoint: NewEndpoint(t), database: pgtest.Migrated(t, migrate)}
	return shared.start(t, options)
}

func migrate(url string) error {
	store, err := postgres.Open(context.Background(), url)
	if err == nil {
		store.Close()
	}
	return err
}

// Join runs one more replica on the same database. It inherits no options.
func (h *Hub) Join(options ...Option) *Hub {
	h.t.Helper()
	return h.start(h.t, options)
}

func (h *Hub) start(t testing.TB, options []Option) *Hub {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	config := hub.Config{
		ListenURL:      "http://" + server.Listener.Addr().String(),
		DatabaseURL:    h.database,
		AdminToken:     AdminToken,
		KeepAdminToken: func(string) error { return nil },
		Guard:          outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}),
		Policy:         health.Policy{ZombieAfter: 60 * Day, Grace: 30 * Day},
		Logger:         slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
		Now:            h.Clock.Now,
	}
	for _, option := range options {
		option(&config)
	}
	replica, err := hub.Open(t.Context(), config)
	require.NoError(t, err)
	server.Config.Handler = holdToContract(t, replica.API)
	server.Start()
	stop := sync.OnceFunc(func() {
		server.Close()
		replica.Close()
	})
	t.Cleanup(stop)
	require.NoError(t, replica.Start(t.Context()))
	return &Hub{
		Caller:  newCaller(t, server, h.Endpoint, config.AdminToken),
		Replica: replica, Clock: h.Clock, Endpoint: h.Endpoint, Stop: stop, database: h.database,
	}
}

// As returns a caller who shows a token.
func (h *Hub) As(token string) *Caller { return newCaller(h.t, h.server, h.Endpoint, token) }

// Anonymous returns a caller who shows none.
func (h *Hub) Anonymous() *Caller { return h.As("") }

// With returns a caller with a new token.
func (h *Hub) With(scope api.Scope, namespaces ...string) *Caller {
	h.t.Helper()
	token, err := h.Client.CreateToken(h.t.Context(), api.TokenRequest{Name: string(scope), Scopes: []api.Scope{scope}, Namespaces: namespaces})
	require.NoError(h.t, err)
	caller := h.As(token.Token)
	caller.TokenID = token.ID
	return caller
}

// Eventually waits for what another replica or a job will bring about.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "still waiting until %s", what)
	}
}

// Clock stands still until it is advanced.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// newClock starts at noon, so that a few hours either way stay within the day.
func newClock() *Clock { return &Clock{now: time.Date(2030, time.March, 1, 12, 0, 0, 0, time.UTC)} }

// Now returns the time that the registry's rules go by.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(by)
}
