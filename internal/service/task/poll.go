package task

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/limits"
	"skillshub/internal/service/background"
)

const (
	// MaxAge is how long a skill may work on a task.
	MaxAge = 24 * time.Hour
	// MaxSilence is how long a skill may leave polls unanswered. It outlasts a restart.
	MaxSilence = 2 * time.Minute
	// PollTimeout is how long a skill has to answer one poll.
	PollTimeout = 5 * time.Second
	// pollLease is how long a task waits if the replica that took it dies. That is why
	// a poll is not a River job, which would wait minutes to be rescued.
	pollLease = PollTimeout + 2*time.Second

	takeInterval = 200 * time.Millisecond
	maxPolls     = 256
	// Polls slow down as a task gets older, from minInterval to maxInterval.
	minInterval, maxInterval = 200 * time.Millisecond, 3 * time.Second
	// Polls of a silent skill slow down further, so that their timeouts do not crowd out other polls.
	maxSilentInterval = 20 * time.Second
)

// Run leases each task that is due and passes it to poll, until ctx ends and the polls
// have returned. A task that poll does not save is due again when its lease expires.
// Meanwhile it wakes the watchers of tasks that change.
func (s *Service) Run(ctx context.Context, poll func(context.Context, postgres.Task) error) {
	defer background.Every(ctx, s.Logger, watchInterval, s.wakeWatchers)()
	var polls sync.WaitGroup
	slots := limits.Counter{Max: maxPolls}
	stop := background.Every(ctx, s.Logger, takeInterval, func(ctx context.Context) error {
		due, err := s.Store.TakeDueTasks(ctx, pollLease, maxPolls-slots.InFlight())
		for _, task := range due {
			slots.Acquire() // no more tasks were taken than there are free slots
			polls.Go(func() {
				defer slots.Release()
				if err := poll(ctx, task); err != nil && ctx.Err() == nil {
					s.Logger.WarnContext(ctx, "polling a task failed", "task", task.ID, "error", err)
				}
			})
		}
		return err
	})
	<-ctx.Done()
	stop()
	polls.Wait()
}

// KeepLease keeps a task from other replicas until stop, even if ctx ends first.
func (s *Service) KeepLease(ctx context.Context, id string) (stop func()) {
	return background.KeepLease(context.WithoutCancel(ctx), s.Logger, func(ctx context.Context) error {
		return s.Store.PostponeTask(ctx, id, pollLease)
	})
}

// Release gives up a task's lease, so that another replica can poll it at once.
func (s *Service) Release(ctx context.Context, task postgres.Task) error {
	_, err := s.Store.SaveTask(ctx, task, 0)
	return err
}

// Postpone puts off a task's next poll. The wait is capped, because this write may
// overwrite one that has just made the task due.
func (s *Service) Postpone(ctx context.Context, id string, wait time.Duration) error {
	return s.Store.PostponeTask(ctx, id, min(wait, maxInterval))
}

// SaveProgress stores a task that is still running, and schedules its next poll.
func (s *Service) SaveProgress(ctx context.Context, task postgres.Task) error {
	age, silence := s.Now().Sub(task.CreatedAt), s.Now().Sub(task.HeardAt)
	_, err := s.Store.SaveTask(ctx, task, max(minInterval, min(age/20, maxInterval), min(silence, maxSilentInterval)))
	return err
}

var errAlreadyEnded = errors.New("another poll has ended the task")

// End stores a task's outcome and queues its webhook deliveries, in one transaction.
// It does neither, and reports false, if another poll has ended the task.
func (s *Service) End(ctx context.Context, task postgres.Task, deliveries []river.JobArgs) (ended bool, err error) {
	task.Ended = true
	err = s.Store.Alongside(ctx, deliveries, func(ctx context.Context, store *postgres.Store) error {
		if saved, err := store.SaveTask(ctx, task, 0); saved || err != nil {
			return err
		}
		return errAlreadyEnded
	})
	if errors.Is(err, errAlreadyEnded) {
		return false, nil
	}
	return err == nil, err
}
