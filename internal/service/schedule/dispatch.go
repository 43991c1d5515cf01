package schedule

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/cron"
	"skillshub/internal/service/background"
)

const (
	pollInterval = 250 * time.Millisecond
	// orphanInterval is how often stopOrphans runs. Reads and ticks do not depend on it.
	orphanInterval = 2 * time.Second
	adoptAtOnce    = 32
	// drainTimeout leaves a stopping replica time for its requests and jobs.
	drainTimeout = 15 * time.Second
)

// Run queues due ticks and executes runs until ctx ends. Call Drain first, to let runs finish.
func (s *Service) Run(ctx context.Context) {
	poll, orphans := time.NewTicker(pollInterval), time.NewTicker(orphanInterval)
	defer poll.Stop()
	defer orphans.Stop()
	for {
		work := s.dispatch
		select {
		case <-ctx.Done():
			return
		case <-orphans.C:
			work = s.stopOrphans
		case <-poll.C:
		case <-s.wakeups:
		}
		background.Report(ctx, s.Logger, work(ctx))
	}
}

// Drain starts no more runs on this replica, and gives those under way some time
// to finish. Only the first call waits.
func (s *Service) Drain() {
	s.drained.Do(func() {
		finished := make(chan struct{})
		go func() {
			s.dispatching.Lock()
			s.draining = true
			s.dispatching.Unlock()
			s.running.Wait()
			close(finished)
		}()
		select {
		case <-finished:
		case <-time.After(drainTimeout):
			s.Logger.Warn("scheduled runs were cut short; their outcomes will be unknown")
		}
	})
}

func (s *Service) dispatch(ctx context.Context) error {
	work, err := s.Store.ScheduleWork(ctx, s.Now())
	if work.Ticks {
		err = s.queueTicks(ctx)
	}
	s.dispatching.Lock()
	defer s.dispatching.Unlock()
	if err != nil || s.draining || work == (postgres.ScheduleWork{}) {
		return err
	}

	var adopted, started []postgres.Run
	holder := rand.Text()
	err = s.write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if work.Unattended {
			if adopted, err = tx.AdoptRuns(ctx, holder, background.Lease, adoptAtOnce); err != nil {
				return err
			}
		}
		if started, err = s.startable(ctx, tx); err != nil {
			return err
		}
		for i := range started {
			if err := s.begin(ctx, tx, &started[i], holder); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, run := range adopted {
		s.running.Go(func() { s.execute(ctx, run, s.recoverOutcome) })
	}
	for _, run := range started {
		if run.Attempts == 1 {
			s.Metrics.RunDelay.Observe(run.AttemptAt.Sub(run.ScheduledAt).Seconds())
		}
		s.running.Go(func() { s.execute(ctx, run, s.call) })
	}
	return nil
}

// startable returns the runs to start. A call cannot be interrupted, so when one creator holds every
// slot, a spare one opens for the others. A hub with one slot has none: its runs never overlap.
func (s *Service) startable(ctx context.Context, tx *postgres.Tx) ([]postgres.Run, error) {
	holders, err := tx.SlotHolders(ctx)
	slots := postgres.Slots{Free: s.MaxRuns - len(holders), Holders: holders}
	if slots.Free == 0 && s.MaxRuns > 1 && slices.Min(holders) == slices.Max(holders) {
		slots.Free, slots.Skipped = 1, holders[0]
	}
	if err != nil || slots.Free <= 0 {
		return nil, err
	}
	return tx.StartableRuns(ctx, s.Now(), slots)
}

// begin records a run's next attempt. The first attempt fixes the call, so that retries send the same one.
func (s *Service) begin(ctx context.Context, tx *postgres.Tx, run *postgres.Run, holder string) error {
	run.Attempts, run.AttemptAt, run.Holder, run.TaskID = run.Attempts+1, s.Now(), holder, ""
	run.Status, run.Code, run.Message = api.RunRunning, "", ""
	if run.Attempts == 1 {
		stored, err := tx.ScheduleOf(ctx, *run)
		if err != nil {
			return err
		}
		callContext, err := stored.DecodedContext()
		if err != nil {
			return err
		}
		tick := runFormatter(*stored)(*run).ScheduledAt
		params, _ := cron.Expand(stored.Params, tick) // checked when it was saved
		run.StartedAt = new(run.AttemptAt)
		run.Call = postgres.RunCall{
			Job: stored.Name, Creator: stored.Creator, Skill: stored.Skill, Params: params, Context: callContext,
			ScheduledAt: tick.Format(time.RFC3339),
		}
	}
	return tx.StartRun(ctx, *run, background.Lease)
}
