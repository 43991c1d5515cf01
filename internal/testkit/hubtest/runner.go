package hubtest

import (
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/runner"
	"skillshub/internal/server/hub"
	"skillshub/internal/transport/script"
)

const runnerSecret = "runner-secret-for-tests"

// The sandbox starts the test's own binary again. This spares each TestMain the call.
func init() { sandbox.Init() }

// WithRunner gives a replica a real runner on loopback, with a real sandbox, until t
// ends. Replicas may share the option. Scripts with a network permission reach loopback.
// A test that starts a script needs the build tag e2e.
func WithRunner(t testing.TB, adjustments ...func(*runner.Options)) Option {
	t.Helper()
	options := runner.Options{
		Limits:     sandbox.Limits{Timeout: time.Minute, MemoryBytes: 256 << 20, OutputBytes: 4 << 20, DiskBytes: 64 << 20, Processes: 64},
		Dial:       outbound.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}).Dial,
		MaxScripts: 16, Queue: 64, CacheBytes: 256 << 20,
		Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	for _, adjust := range adjustments {
		adjust(&options)
	}
	box, err := sandbox.Open(t.Context(), sandbox.Options{Runtimes: options.Runtimes})
	require.NoError(t, err)
	scripts, err := runner.Open(box, options)
	require.NoError(t, err)
	server := httptest.NewServer(scripts.Handler(runnerSecret))
	t.Cleanup(func() {
		server.Close()
		require.NoError(t, scripts.Close())
	})
	return func(config *hub.Config) { config.Runner = script.New(server.URL, runnerSecret) }
}
