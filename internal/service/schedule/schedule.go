// Package schedule calls skills on time, once across replicas.
//
// Every replica polls. Under one lock it turns due ticks into queued runs, and starts
// as many as the schedule's max_instances and the hub's MaxRuns allow. A run is leased
// to the replica that makes its call. If the lease expires, another replica adopts the
// run and repeats its request_id. The gateway then returns the first outcome, says
// that it is unknown, or makes the call if it was never sent.
// The transaction that ends a run also queues its notification.
package schedule

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/secrets"
)

// DefaultMaxRuns is how many runs go at once across the hub, unless the operator says otherwise.
const DefaultMaxRuns = 2

// Options holds the service's dependencies and settings.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Auth    *auth.Service
	Gateway *gateway.Service
	Vault   *secrets.Vault
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time
	Settings
}

// Settings are the operator's choices. A zero value takes its default.
type Settings struct {
	// Timezone is given to a schedule that is saved without one. The default is UTC.
	Timezone *time.Location
	// MaxRuns is how many runs go at once across the hub.
	MaxRuns int
}

// Service manages schedules, and executes this replica's share of their runs.
type Service struct {
	Options
	wakeups chan struct{}

	// dispatching is held while runs are taken, so that none is taken after draining is set.
	dispatching sync.Mutex
	draining    bool
	running     sync.WaitGroup
	drained     sync.Once
}

// New returns a service. Nothing ticks until Run runs.
func New(options Options) *Service {
	options.Timezone, options.MaxRuns = cmp.Or(options.Timezone, time.UTC), cmp.Or(options.MaxRuns, DefaultMaxRuns)
	return &Service{Options: options, wakeups: make(chan struct{}, 1)}
}

// write runs a transaction that holds the lock on schedules.
func (s *Service) write(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	return s.Store.Write(ctx, withLock(work))
}

// writeAndSync is write for a change to a schedule itself, which may be what keeps a zombie in the catalog.
func (s *Service) writeAndSync(ctx context.Context, work func(context.Context, *postgres.Tx) error) error {
	return s.Catalog.Write(ctx, withLock(work))
}

func withLock(work func(context.Context, *postgres.Tx) error) func(context.Context, *postgres.Tx) error {
	return func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.Lock(ctx, postgres.LockSchedules); err != nil {
			return err
		}
		return work(ctx, tx)
	}
}

// wake makes Run dispatch at once, without waiting for the next poll.
func (s *Service) wake() {
	select {
	case s.wakeups <- struct{}{}:
	default:
	}
}
