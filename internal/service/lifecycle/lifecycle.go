// Package lifecycle records how skills are used, probes their endpoints, and retires
// those that are idle or failing. The rules are in health; this package loads
// the evidence, and applies each change once, under the skill's lock.
package lifecycle

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/smoke"
)

const (
	// keepTallies is longer than the health window, because the last three days on
	// which a rare skill was called can be far apart.
	keepTallies    = 6 * health.Window
	keepRequestIDs = health.Window
	pruneInterval  = time.Hour
)

// Service records usage, probes and sweeps.
type Service struct {
	Store    *postgres.Store
	Catalog  *catalog.Catalog
	Auth     *auth.Service
	Smoke    *smoke.Tester
	Learning *learning.Service
	Policy   health.Policy
	Metrics  *metrics.Set
	Logger   *slog.Logger
	Now      func() time.Time
}

type sweepJob struct{}

func (sweepJob) Kind() string { return "sweep" }

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_usage" }

// AddJobs schedules the pruning of usage and, unless interval is 0, the sweeper.
func (s *Service) AddJobs(jobs *postgres.Jobs, interval time.Duration) {
	postgres.Every(jobs, pruneInterval, pruneJob{}, func(ctx context.Context) error {
		// The idle rule looks in the tallies for the last call that worked.
		keep := max(keepTallies, s.Policy.ZombieAfter+health.Window)
		return errors.Join(
			s.Store.Prune(ctx, s.Now().Add(-keep), s.Now().Add(-keepRequestIDs)),
			s.Store.PruneOwnerTallies(ctx, health.WindowStart(s.Now())))
	})
	if interval > 0 {
		postgres.Every(jobs, interval, sweepJob{}, func(ctx context.Context) error {
			_, err := s.sweep(ctx, sweeper)
			return err
		})
	}
}
