// Package gateway calls skills for agents.
//
// Every call takes one path, whatever its entrance. It is admitted and routed to
// a release; set hooks run and its params are checked; its request_id is claimed,
// unless the skill is idempotent; the tiers are tried in order, each through its
// guards, cache and redactions; and the outcome is logged and counted in health.
// An idempotent call that needs no task or quota touches no database on the way.
package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/secrets"
)

// Options holds what the gateway works with, and its settings.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Auth    *auth.Service
	Vault   *secrets.Vault
	Client  *outbound.Client
	// Runner is nil on a hub that has none.
	Runner  *outbound.Runner
	Hooks   *hook.Service
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time
	Settings
}

// Settings are the operator's choices. A zero value takes its default.
type Settings struct {
	// Tracer exports spans. With none, trace context only passes through.
	Tracer trace.Tracer
	// MaxConcurrent is how many calls one endpoint may have from one replica.
	MaxConcurrent int
	// BreakerPause is how long an endpoint that keeps failing is left alone.
	BreakerPause time.Duration
	// Retention is how long calls and ended tasks are kept.
	Retention time.Duration
	LogParams bool
}

// Service is one replica's gateway.
type Service struct {
	Options
	endpoints *endpoints
	journal   journal
	// holders holds the claims whose calls this replica is making.
	holders sync.Map
	repeats repeats
}

// New returns a gateway. Run must be running for it to keep its promises.
func New(options Options) *Service {
	return &Service{Options: options, endpoints: newEndpoints(options.MaxConcurrent, options.BreakerPause)}
}

// Run renews claims, polls tasks and writes the call log until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	// An approved call that is under way finishes, and must not look dead meanwhile.
	polling, polled := context.WithCancel(context.WithoutCancel(ctx))
	defer polled()
	loops.Go(func() { s.repeat(polling, renewInterval, s.renewClaims) })
	loops.Go(func() { s.repeat(ctx, flushInterval, s.flush) })
	s.pollTasks(ctx)
	polled()
	loops.Wait()
	if err := s.flush(context.WithoutCancel(ctx)); err != nil {
		s.Logger.Warn("the last calls were not logged", "error", err)
	}
}

func (s *Service) repeat(ctx context.Context, interval time.Duration, work func(context.Context) error) {
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		// The catalog already reports a database that is away.
		if err := work(ctx); err != nil && api.CodeOf(err) != api.CodeUnavailable {
			s.Logger.ErrorContext(ctx, "the gateway's background work failed", "error", err)
		}
	}
}
