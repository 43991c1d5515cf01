package schedule

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

const maxPerCreator = 1000

// Put saves a schedule under a name, and makes the caller its creator. A dry run stores nothing.
func (s *Service) Put(ctx context.Context, caller access.Caller, name string, spec api.Schedule, dryRun bool) (api.Schedule, error) {
	spec.Name = name
	spec = s.normalize(spec, caller)
	if err := s.check(ctx, caller, spec); err != nil {
		return api.Schedule{}, err
	}
	var saved postgres.Schedule
	err := s.writeAndSync(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		old, err := tx.Schedule(ctx, name)
		if err != nil {
			return err
		}
		if err := checkNameAndQuota(ctx, tx, caller, old); err != nil {
			return err
		}
		if saved, err = s.replacement(old, spec); err != nil || dryRun {
			return err
		}
		return s.save(ctx, tx, caller, saved, "schedule_put")
	})
	if err != nil {
		return api.Schedule{}, err
	}
	return s.describe(ctx, saved, !dryRun)
}

func (s *Service) check(ctx context.Context, caller access.Caller, spec api.Schedule) error {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return err
	}
	faults := checkFields(spec)
	if err := skill.CheckName(spec.Name); err != nil {
		faults = append(faults, api.Faultf("/name", "invalid_name", "%v", err))
	}
	if len(faults) > 0 {
		return api.Refuse(api.CodeInvalidRequest, faults...)
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	input, err := s.inputOf(ctx, caller, spec)
	if err != nil {
		return err
	}
	return api.Refuse(api.CodeInvalidRequest, s.checkParams(spec, input)...)
}

func checkNameAndQuota(ctx context.Context, tx *postgres.Tx, caller access.Caller, old *postgres.Schedule) error {
	if old != nil {
		if !owns(caller, old.Creator, old.Target()) {
			return api.Problemf(api.CodeConflict, "the name %q is taken: choose another", old.Name)
		}
		return nil
	}
	count, err := tx.CountSchedules(ctx, caller.ID)
	if count >= maxPerCreator {
		return api.Problemf(api.CodeConflict, "the token has its limit of %d schedules: delete one", maxPerCreator)
	}
	return err
}

// replacement returns the schedule that takes the place of old, which may be nil. It keeps the id, the pause and, if
// the times are the same, the next tick.
func (s *Service) replacement(old *postgres.Schedule, spec api.Schedule) (postgres.Schedule, error) {
	next := postgres.Schedule{Schedule: spec, ID: "schedule_" + rand.Text()}
	if old != nil {
		next.ID, next.Paused = old.ID, old.Paused
		if old.Cron == spec.Cron && old.Timezone == spec.Timezone {
			next.NextTick = old.NextTick
		}
	}
	err := s.ensureNextTick(&next)
	return next, err
}

// ensureNextTick sets the next tick of a schedule that is not paused and has none.
func (s *Service) ensureNextTick(stored *postgres.Schedule) error {
	if stored.Paused || stored.NextTick != nil {
		return nil
	}
	ticks, err := ticksOf(stored.Schedule)
	if err == nil {
		stored.NextTick = new(ticks.Next(s.Now()))
	}
	return err
}

// ReplaceJobs makes jobs the only schedules of a plugin ("namespace/name@version"),
// each named "namespace:name:job". One that stays keeps its history, pause, secret
// and next tick. The jobs must have passed CheckJob.
func (s *Service) ReplaceJobs(ctx context.Context, tx *postgres.Tx, creator access.Caller, plugin string, jobs []api.Schedule) error {
	if err := tx.Lock(ctx, postgres.LockSchedules); err != nil {
		return err
	}
	obsolete, err := tx.PluginSchedules(ctx, plugin)
	if err != nil {
		return err
	}
	id, _, _ := strings.Cut(plugin, "@")
	for _, job := range jobs {
		job = s.normalize(job, creator)
		if job.Plugin = plugin; !strings.Contains(job.Name, ":") {
			job.Name = strings.Replace(id, "/", ":", 1) + ":" + job.Name
		}
		var old *postgres.Schedule
		if at := slices.IndexFunc(obsolete, func(stored postgres.Schedule) bool { return stored.Name == job.Name }); at >= 0 {
			old = new(obsolete[at])
			obsolete = slices.Delete(obsolete, at, at+1)
		}
		next, err := s.replacement(old, job)
		if err != nil {
			return err
		}
		if err := s.save(ctx, tx, creator, next, "schedule_put"); err != nil {
			return err
		}
	}
	for _, old := range obsolete {
		if err := s.remove(ctx, tx, creator, old); err != nil {
			return err
		}
	}
	return nil
}

// Delete removes a schedule and its history. A call under way goes on, unrecorded.
func (s *Service) Delete(ctx context.Context, caller access.Caller, name string) error {
	return s.edit(ctx, caller, name, func(ctx context.Context, tx *postgres.Tx, stored *postgres.Schedule) error {
		if stored.Plugin != "" {
			return api.Problemf(api.CodeConflict, "the schedule belongs to the plugin %s: pause it, or change or remove the plugin", stored.Plugin)
		}
		return s.remove(ctx, tx, caller, *stored)
	})
}

// SetPaused pauses a schedule, or resumes it from its next tick.
func (s *Service) SetPaused(ctx context.Context, caller access.Caller, name string, paused bool) (api.Schedule, error) {
	var saved postgres.Schedule
	err := s.edit(ctx, caller, name, func(ctx context.Context, tx *postgres.Tx, stored *postgres.Schedule) error {
		saved = *stored
		if err := s.refuseStopped(ctx, saved); err != nil || saved.Paused == paused {
			return err
		}
		saved.Paused, saved.NextTick = paused, nil
		if paused {
			return s.halt(ctx, tx, caller, saved, "schedule_pause", "the schedule was paused")
		}
		if err := s.ensureNextTick(&saved); err != nil {
			return err
		}
		return s.save(ctx, tx, caller, saved, "schedule_resume")
	})
	if err != nil {
		return api.Schedule{}, err
	}
	return s.describe(ctx, saved, true)
}

// RunNow queues a run, even of a paused schedule. It waits its turn like any other.
func (s *Service) RunNow(ctx context.Context, caller access.Caller, name string) (described api.Run, err error) {
	defer s.wake()
	err = s.edit(ctx, caller, name, func(ctx context.Context, tx *postgres.Tx, stored *postgres.Schedule) error {
		if err := s.refuseStopped(ctx, *stored); err != nil {
			return err
		}
		if _, waiting, err := tx.OpenRuns(ctx, stored.ID); err != nil {
			return err
		} else if waiting >= maxQueue {
			return api.Problemf(api.CodeConflict, "the schedule has its limit of %d queued runs: wait for some to end", maxQueue)
		}
		run := postgres.Run{ScheduleID: stored.ID, Run: api.Run{
			RunID: runID(stored.ID, rand.Text()), ScheduledAt: s.Now().Truncate(time.Second), Status: api.RunQueued, Manual: true,
		}}
		if _, err := tx.AddRun(ctx, run); err != nil {
			return err
		}
		described = runFormatter(*stored)(run)
		return s.audit(ctx, tx, caller, *stored, "schedule_run")
	})
	return described, err
}

type editFunc func(context.Context, *postgres.Tx, *postgres.Schedule) error

func (s *Service) edit(ctx context.Context, caller access.Caller, name string, change editFunc) error {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return err
	}
	return s.writeAndSync(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := find(ctx, tx.Reader, caller, name)
		if err != nil {
			return err
		}
		return change(ctx, tx, stored)
	})
}

// halt saves a schedule that will tick no more, and drops the ticks that it had queued.
func (s *Service) halt(ctx context.Context, tx *postgres.Tx, actor access.Caller, stored postgres.Schedule, action, why string) error {
	skipped, err := tx.SkipWaitingRuns(ctx, stored.ID, why, s.Now())
	if err != nil {
		return err
	}
	s.Metrics.Runs.WithLabelValues(api.RunSkipped).Add(float64(skipped))
	return s.save(ctx, tx, actor, stored, action)
}

func (s *Service) save(ctx context.Context, tx *postgres.Tx, actor access.Caller, stored postgres.Schedule, action string) error {
	if err := tx.SaveSchedule(ctx, stored); err != nil {
		return err
	}
	return s.audit(ctx, tx, actor, stored, action)
}

func (s *Service) remove(ctx context.Context, tx *postgres.Tx, actor access.Caller, stored postgres.Schedule) error {
	if err := tx.DeleteSchedule(ctx, stored.ID); err != nil {
		return err
	}
	return s.audit(ctx, tx, actor, stored, "schedule_delete")
}

func (s *Service) audit(ctx context.Context, tx *postgres.Tx, actor access.Caller, stored postgres.Schedule, action string) error {
	detail := map[string]any{"schedule": stored.Name, "cron": stored.Cron, "timezone": stored.Timezone}
	if stored.Stopped != "" {
		detail["reason"] = stored.Stopped
	}
	return tx.Audit(ctx, actor, s.Now(), postgres.Act{Action: action, Subject: stored.Target(), Detail: detail})
}
