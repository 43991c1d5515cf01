package schedule

import (
	"context"
	"strconv"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/cron"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

const previewLength = 5

// Get returns a schedule, with its secret.
func (s *Service) Get(ctx context.Context, caller access.Caller, name string) (api.Schedule, error) {
	stored, err := find(ctx, s.Store.Reader, caller, name)
	if err != nil {
		return api.Schedule{}, err
	}
	return s.describe(ctx, *stored, true)
}

// List pages through the caller's schedules and those that it administers, by name.
func (s *Service) List(ctx context.Context, caller access.Caller, request page.Request) (none api.Page[api.Schedule], err error) {
	if err := caller.Require(api.ScopeInvoke); err != nil {
		return none, err
	}
	window, err := request.Open("schedules")
	if err != nil {
		return none, err
	}
	var administered access.Patterns
	if caller.Has(api.ScopeAdmin) {
		administered = caller.Namespaces
	}
	rows, err := s.Store.Schedules(ctx, caller.ID, administered, window.After, window.Limit+1)
	found := page.Fill(window, func(yield func(string, api.Schedule) bool) {
		for _, stored := range rows {
			var described api.Schedule
			if described, err = s.describe(ctx, stored, false); err != nil || !yield(stored.Name, described) {
				return
			}
		}
	})
	return found, err
}

// Runs pages through a schedule's history, newest first.
func (s *Service) Runs(ctx context.Context, caller access.Caller, name string, request page.Request) (none api.Page[api.Run], err error) {
	stored, err := find(ctx, s.Store.Reader, caller, name)
	if err != nil {
		return none, err
	}
	window, before, err := request.OpenNewestFirst("runs")
	if err != nil {
		return none, err
	}
	runs, err := s.Store.Runs(ctx, stored.ID, before, window.Limit+1)
	view := runFormatter(*stored)
	return page.Fill(window, func(yield func(string, api.Run) bool) {
		for _, run := range runs {
			if !yield(strconv.FormatInt(run.Number, 10), view(forReader(caller, run))) {
				return
			}
		}
	}), err
}

// forReader hides the outcome of a run from before the schedule changed its creator or namespace.
func forReader(caller access.Caller, run postgres.Run) postgres.Run {
	if called, _ := skill.ParseDependency(run.Call.Skill); run.Attempts > 0 && !owns(caller, run.Call.Creator, called.ID) {
		run.Result, run.Message = nil, ""
	}
	return run
}

func find(ctx context.Context, db postgres.Reader, caller access.Caller, name string) (stored *postgres.Schedule, err error) {
	if err = caller.Require(api.ScopeInvoke); err == nil {
		stored, err = db.Schedule(ctx, name)
	}
	if err == nil && (stored == nil || !owns(caller, stored.Creator, stored.Target())) {
		return nil, api.Problemf(api.CodeNotFound, "there is no schedule %.200q for this token: GET /v1/schedules lists them", name)
	}
	return stored, err
}

func owns(caller access.Caller, creator string, called skill.ID) bool {
	return caller.ID == creator || caller.Can(api.ScopeAdmin, called.Namespace)
}

func (s *Service) describe(ctx context.Context, stored postgres.Schedule, withSecret bool) (described api.Schedule, err error) {
	described = stored.Schedule
	if withSecret && described.Notify != nil {
		described.Secret = s.Vault.WebhookSecret(stored.ID)
	}
	switch described.StateReason, err = s.whyStopped(ctx, stored); {
	case described.StateReason != "":
		described.State = api.ScheduleStopped
	case stored.Paused:
		described.State = api.SchedulePaused
	default:
		described.State = api.ScheduleActive
		if ticks, err := ticksOf(described); err == nil {
			described.NextRuns = ticks.Preview(*stored.NextTick, previewLength)
		}
	}
	return described, err
}

// runFormatter returns a function that describes a schedule's runs, with times in its zone.
func runFormatter(stored postgres.Schedule) func(postgres.Run) api.Run {
	zone, err := cron.Zone(stored.Timezone)
	if err != nil {
		zone = time.UTC
	}
	local := func(at *time.Time) *time.Time {
		if at == nil {
			return nil
		}
		return new(at.In(zone))
	}
	return func(run postgres.Run) api.Run {
		run.Schedule, run.RequestID = stored.Name, run.AttemptID()
		run.ScheduledAt, run.StartedAt, run.FinishedAt = run.ScheduledAt.In(zone), local(run.StartedAt), local(run.FinishedAt)
		return run.Run
	}
}
