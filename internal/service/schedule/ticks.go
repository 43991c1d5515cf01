package schedule

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/cron"
)

const (
	// maxQueue is how many runs of a schedule may wait, and historyLength how many ended ones are kept.
	maxQueue      = 1000
	historyLength = 1000
	// These bound one transaction. What is left over goes into the next, at once.
	schedulesAtOnce, runsAtOnce = 100, 1000

	runPrefix = "run_"
)

// queueTicks turns due ticks into runs. Only here is a tick found to be late, so waiting in the queue never causes a
// misfire.
func (s *Service) queueTicks(ctx context.Context) error {
	counts := map[string]int{}
	err := s.write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		now := s.Now()
		due, err := tx.DueSchedules(ctx, now, schedulesAtOnce)
		for i, stored := range due {
			if i == schedulesAtOnce-1 || counts[api.RunQueued] >= runsAtOnce {
				s.wake()
				break
			}
			if err := s.tick(ctx, tx, stored, now, counts); err != nil {
				return err
			}
		}
		return err
	})
	for _, status := range []string{api.RunMissed, api.RunSkipped} {
		if err == nil && counts[status] > 0 {
			s.Metrics.Runs.WithLabelValues(status).Add(float64(counts[status]))
		}
	}
	return err
}

// tick records each of a schedule's due ticks as queued, missed or skipped, and counts them by status.
func (s *Service) tick(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, now time.Time, counts map[string]int) error {
	why, err := s.whyStopped(ctx, stored)
	if err != nil {
		return err
	} else if why != "" {
		return s.stop(ctx, tx, stored, why)
	}
	ticks, err := ticksOf(stored.Schedule)
	if err != nil {
		// A zone that this replica does not know must not hold up every other schedule.
		return s.stop(ctx, tx, stored, err.Error())
	}
	begun, waiting, err := tx.OpenRuns(ctx, stored.ID)
	if err != nil {
		return err
	}
	policy := cron.Policy{Coalesce: *stored.Coalesce, Grace: time.Duration(stored.MisfireGraceTime), Room: maxQueue - waiting}
	full := fmt.Sprintf("the schedule had its limit of %d queued runs", maxQueue)
	if policy.Coalesce && begun >= stored.MaxInstances {
		policy.Room, full = 0, "an earlier run was still going"
	}
	plan := ticks.Due(*stored.NextTick, now, policy)

	record := func(span cron.Span, status, message string) error {
		if span.Count == 0 {
			return nil
		}
		run := postgres.Run{ScheduleID: stored.ID, Run: api.Run{
			RunID: runID(stored.ID, strconv.FormatInt(span.Last.Unix(), 10)), ScheduledAt: span.Last, Coalesced: span.Count - 1,
			Status: status, Message: message,
		}}
		if status == api.RunQueued {
			counts[status]++
		} else {
			run.FinishedAt = &now
			counts[status] += span.Count
		}
		return s.addTick(ctx, tx, stored, run)
	}
	late := fmt.Sprintf("no replica noticed it within the grace of %s", api.Duration(policy.Grace))
	if err := record(plan.Missed, api.RunMissed, late); err != nil {
		return err
	}
	for _, span := range plan.Runs {
		if err := record(span, api.RunQueued, ""); err != nil {
			return err
		}
	}
	if err := record(plan.Skipped, api.RunSkipped, full); err != nil {
		return err
	}
	return tx.AdvanceSchedule(ctx, stored.ID, plan.Next)
}

// addTick merges consecutive skipped ticks into one row, so that they cannot push real runs out of the history. With
// coalescing, a tick also merges into a run that is still queued.
func (s *Service) addTick(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, run postgres.Run) error {
	if run.Status == api.RunSkipped || run.Status == api.RunQueued && *stored.Coalesce {
		if folded, err := tx.FoldRun(ctx, run); folded || err != nil {
			return err
		}
	}
	if added, err := tx.AddRun(ctx, run); !added || run.Status != api.RunMissed {
		return err
	}
	return s.afterRun(ctx, tx, stored, run)
}

// afterRun trims the history, and queues the run's notification.
func (s *Service) afterRun(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, run postgres.Run) error {
	if err := tx.PruneRuns(ctx, stored.ID, historyLength); err != nil {
		return err
	}
	return s.notify(ctx, tx, stored, run)
}

func runID(scheduleID, seed string) string {
	sum := sha256.Sum256([]byte(scheduleID + " " + seed))
	return fmt.Sprintf("%s%x", runPrefix, sum[:12])
}
