package postgres

import (
	"context"
	"errors"
	"time"
)

// Each batch is its own transaction, so an interrupted run keeps its progress.
const (
	rowBatch = 1000
	// bodyBatch and fileBatch are for rows that may hold a skill's reply, or a file.
	bodyBatch = 200
	fileBatch = 10
)

func prune(ctx context.Context, batch func(context.Context, time.Time, int32) (int64, error), before time.Time, most int32) error {
	for {
		pruned, err := batch(ctx, before, most)
		if err != nil || pruned < int64(most) {
			return err
		}
	}
}

// Prune deletes tallies and request ids from before the given times, and
// change-log rows that are a day old by the database's clock.
func (s *Store) Prune(ctx context.Context, tallies, requestIDs time.Time) error {
	changes := func(ctx context.Context, _ time.Time, most int32) (int64, error) { return s.q.PruneChanges(ctx, most) }
	return errors.Join(
		prune(ctx, changes, time.Time{}, rowBatch),
		prune(ctx, s.q.PruneTallies, tallies, rowBatch),
		prune(ctx, s.q.PruneReportedCalls, requestIDs, rowBatch))
}

// PruneGateway deletes calls, ended tasks, and claims of calls and forms from before the given times.
func (s *Store) PruneGateway(ctx context.Context, calls, tasks, claims time.Time) error {
	return errors.Join(
		prune(ctx, s.q.PruneTasks, tasks, bodyBatch),
		prune(ctx, s.q.PruneClaims, claims, bodyBatch),
		prune(ctx, s.q.PruneForms, claims, rowBatch),
		prune(ctx, s.q.PruneCalls, calls, rowBatch))
}

// PruneQuotas deletes the counts of windows that ended before the given time.
func (s *Store) PruneQuotas(ctx context.Context, before time.Time) error {
	return prune(ctx, s.q.PruneQuotas, before, rowBatch)
}

// PruneUploads deletes the files that were uploaded before the given time.
func (s *Store) PruneUploads(ctx context.Context, before time.Time) error {
	return prune(ctx, s.q.PruneUploads, before, fileBatch)
}

// PrunePluginArchives deletes the files of plugins that were removed before the given time.
func (s *Store) PrunePluginArchives(ctx context.Context, before time.Time) error {
	return prune(ctx, s.q.PrunePluginArchives, before, fileBatch)
}
