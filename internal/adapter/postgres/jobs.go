package postgres

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	jobTimeout = 5 * time.Minute
	jobWorkers = 4
)

// Jobs is the background work of a hub. Each service adds its own.
type Jobs struct {
	Workers  *river.Workers
	periodic []*river.PeriodicJob
	queues   map[string]river.QueueConfig
}

// NewJobs returns an empty set of jobs.
func NewJobs() *Jobs {
	return &Jobs{Workers: river.NewWorkers(), queues: map[string]river.QueueConfig{
		river.QueueDefault: {MaxWorkers: jobWorkers},
		QueueOutbound:      {MaxWorkers: 4 * jobWorkers},
	}}
}

// AddQueue makes this replica work on an extra queue, which not every replica can serve.
func (j *Jobs) AddQueue(name string, workers int) {
	j.queues[name] = river.QueueConfig{MaxWorkers: workers}
}

// Every runs work on one replica at each interval, and whenever a replica becomes
// leader: River keeps the schedule in the leader's memory, so restarts could otherwise
// delay a run for ever. A failed run is not retried, since the next one follows.
func Every[Args river.JobArgs](jobs *Jobs, interval time.Duration, args Args, work func(context.Context) error) {
	river.AddWorker(jobs.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[Args]) error { return work(ctx) }))
	jobs.periodic = append(jobs.periodic, river.NewPeriodicJob(
		river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: true}))
}

// QueueOutbound holds jobs that wait on other people's servers, so that a slow
// one cannot delay the hub's own work.
const QueueOutbound = "outbound"

// RunJobs starts working on jobs. stop cancels running jobs, which are retried later.
func (s *Store) RunJobs(ctx context.Context, jobs *Jobs, logger *slog.Logger) (stop func(context.Context) error, err error) {
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Workers:              jobs.Workers,
		PeriodicJobs:         jobs.periodic,
		Queues:               jobs.queues,
		PollOnly:             s.pooled,
		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: jobTimeout + time.Minute,
		Logger:               slog.New(warningsOnly{logger.Handler()}),
	})
	if err != nil {
		return nil, err
	}
	return client.StopAndCancel, translate(client.Start(ctx))
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (w warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

func (w warningsOnly) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningsOnly{w.Handler.WithAttrs(attrs)}
}

func (w warningsOnly) WithGroup(name string) slog.Handler {
	return warningsOnly{w.Handler.WithGroup(name)}
}
