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
	return s.show(ctx, *stored, true)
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
			var shown api.Schedule
			if shown, err = s.show(ctx, stored, false); err != nil || !yield(stored.Name, shown) {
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
	view := viewer(*stored)
	return page.Fill(window, func(yield func(string, api.Run) bool) {
		for _, run := range runs {
			// The schedule may since have passed to another creator or namespace.
			if called, _ := skill.ParseDependency(run.Call.Skill); run.Attempts > 0 && !owns(caller, run.Call.Creator, called.ID) {
				run.Result, run.Message = nil, ""
			}
			if !yield(strconv.FormatInt(run.Number, 10), view(run)) {
				return
			}
		}
	}), err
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

func (s *Service) show(ctx context.Context, stored postgres.Schedule, withSecret bool) (shown api.Schedule, err error) {
	shown = stored.Schedule
	if withSecret && shown.Notify != nil {
		shown.Secret = s.Vault.WebhookSecret(stored.ID)
	}
	switch shown.StateReason, err = s.whyStopped(ctx, stored); {
	case shown.StateReason != "":
		shown.State = api.ScheduleStopped
	case stored.Paused:
		shown.State = api.SchedulePaused
	default:
		shown.State = api.ScheduleActive
		if ticks, err := ticksOf(shown); err == nil {
			shown.NextRuns = ticks.Preview(*stored.NextTick, previewLength)
		}
	}
	return shown, err
}

// viewer shows a schedule's runs, with their times in its zone.
func viewer(stored postgres.Schedule) func(postgres.Run) api.Run {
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
