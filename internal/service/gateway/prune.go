package gateway

import (
	"cmp"
	"context"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/task"
)

const (
	defaultRetention = 7 * 24 * time.Hour
	pruneInterval    = 10 * time.Minute
)

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_calls" }

// AddJobs schedules the pruning of calls, tasks and request ids.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	postgres.Every(jobs, pruneInterval, pruneJob{}, s.Prune)
}

// Prune deletes the calls, ended tasks and claims that are past their retention.
func (s *Service) Prune(ctx context.Context) error {
	now, retention := s.Now(), cmp.Or(s.Retention, defaultRetention)
	// A task must outlast its claim, because a repeat's reply points at the task.
	return s.Store.PruneGateway(ctx, now.Add(-retention), now.Add(-max(retention, task.MaxAge+claimTTL)), now.Add(-claimTTL))
}
