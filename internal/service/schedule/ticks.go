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

// noticeTicks turns due ticks into rows. Lateness is judged here and nowhere
// else, so no wait in the queue makes a misfire.
func (s *Service) noticeTicks(ctx context.Context) error {
	counts := map[string]int{}
	err := s.write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		now := s.Now()
		due, err := tx.DueSchedules(ctx, now, schedulesAtOnce)
		for i, stored := range due {
			if i == schedulesAtOnce-1 || counts[api.RunQueued] >= runsAtOnce {
				s.nudge()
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

// tick accounts for all that is due of one schedule, and counts it by status.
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
			RunID: runID(stored.ID, strconv.FormatInt(span.Last.Unix(), 10)), ScheduledAt: span.Last, Coalesced: span.Count - 1, Status: status, Message: message,
		}}
		if status == api.RunQueued {
			counts[status]++
		} else {
			run.FinishedAt = &now
			counts[status] += span.Count
		}
		return s.addTick(ctx, tx, stored, run)
	}
	if err := record(plan.Missed, api.RunMissed, fmt.Sprintf("no replica noticed it within the grace of %s", api.Duration(policy.Grace))); err != nil {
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

// addTick lets skipped ticks in a row share one row, so that they cannot flush the
// history. With coalescing, a tick likewise joins a run that is still queued.
func (s *Service) addTick(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, run postgres.Run) error {
	if run.Status == api.RunSkipped || run.Status == api.RunQueued && *stored.Coalesce {
		if folded, err := tx.FoldRun(ctx, run); folded || err != nil {
			return err
		}
	}
	if added, err := tx.AddRun(ctx, run); !added || run.Status != api.RunMissed {
		return err
	}
	return s.conclude(ctx, tx, stored, run)
}

// conclude does what follows from a run's end.
func (s *Service) conclude(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, run postgres.Run) error {
	if err := tx.PruneRuns(ctx, stored.ID, historyLength); err != nil {
		return err
	}
	return s.notify(ctx, tx, stored, run)
}

func runID(scheduleID, occasion string) string {
	sum := sha256.Sum256([]byte(scheduleID + " " + occasion))
	return fmt.Sprintf("%s%x", runPrefix, sum[:12])
}

func wholeSecond(at time.Time) time.Time { return at.Truncate(time.Second) }
