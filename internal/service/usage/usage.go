// Package usage records how skills are used: the call log, and the counts that
// health, canaries and owners go by. Both collect in memory and are written in batches, so
// that a call does not wait for the database.
package usage

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/background"
	"skillshub/internal/service/catalog"
)

const flushInterval = 500 * time.Millisecond

// Service holds one replica's usage until it is written.
type Service struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time

	// flushing makes a reader of the log wait for a batch that is being written.
	flushing sync.Mutex

	mu   sync.Mutex
	rows []api.Call
	// deliveries are queued in the same transaction as the rows of their calls.
	deliveries    []river.JobArgs
	bufferedBytes int
	tallies       tallies
	errors        map[skill.ID]health.Errors
}

// Start writes a batch at each interval. stop writes the last one.
func (s *Service) Start(ctx context.Context) (stop func()) {
	stopFlushing := background.Every(ctx, s.Logger, flushInterval, s.flush)
	return func() {
		stopFlushing()
		if err := s.flush(ctx); err != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.countDropped(len(s.rows), len(s.deliveries))
			s.Logger.Warn("the last calls were not logged", "error", err)
		}
	}
}

// flush writes what has collected. While the database is unreachable, it keeps that for the next time.
// A batch that the database refuses is dropped, since it would block all later ones.
func (s *Service) flush(ctx context.Context) (err error) {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	// A batch that was cancelled in mid-commit would be written twice.
	ctx = context.WithoutCancel(ctx)

	s.mu.Lock()
	rows, deliveries, counts, failed := s.rows, s.deliveries, s.tallies, s.errors
	s.rows, s.deliveries, s.bufferedBytes, s.tallies, s.errors = make([]api.Call, 0, len(rows)), nil, 0, nil, nil
	s.mu.Unlock()

	if len(rows)+len(deliveries) > 0 {
		if err = s.writeLog(ctx, deliveries, rows...); unreachable(err) {
			s.Log(deliveries, rows...)
		} else if err != nil {
			s.countDropped(len(rows), len(deliveries))
		}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(counts)), skillsPerWrite) {
		if !unreachable(err) {
			err = errors.Join(s.writeTallies(ctx, ids, counts, failed), err)
		}
		if unreachable(err) {
			s.putBack(ids, counts, failed)
		}
	}
	return err
}

func (s *Service) countDropped(calls, deliveries int) {
	s.Metrics.CallsUnlogged.Add(float64(calls))
	s.Metrics.Deliveries.WithLabelValues("dropped").Add(float64(deliveries))
}

func unreachable(err error) bool { return api.CodeOf(err) == api.CodeUnavailable }
