package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// AddCallers adds to a locked skill's calls by caller and version.
func (t *Tx) AddCallers(ctx context.Context, s *skill.Skill, callers []api.CallerUsage, at time.Time) error {
	if len(callers) == 0 {
		return nil
	}
	p := db.AddCallerTalliesParams{SkillID: s.Row, Day: health.DayOf(at)}
	for _, c := range callers {
		p.Callers, p.Names, p.Versions = append(p.Callers, c.Caller), append(p.Names, c.CallerName), append(p.Versions, c.Version)
		p.Calls, p.Failures, p.Refusals = append(p.Calls, c.Calls), append(p.Failures, c.Failures), append(p.Refusals, c.Refusals)
		p.Ats = append(p.Ats, c.LastUsedAt)
	}
	return t.q.AddCallerTallies(ctx, p)
}

// AddErrors adds to a locked skill's errors. A day keeps health.MaxErrorCodes codes apart.
func (t *Tx) AddErrors(ctx context.Context, s *skill.Skill, failed health.Errors, at time.Time) error {
	if len(failed) == 0 || s.Purged {
		return nil
	}
	codes, err := t.q.ErrorCodesOfDay(ctx, s.Row, health.DayOf(at))
	if err != nil {
		return err
	}
	for _, e := range failed {
		if known := slices.Contains(codes, e.Code); !known && len(codes) >= health.MaxErrorCodes {
			e.Code = api.OtherErrors
		} else if !known {
			codes = append(codes, e.Code)
		}
		err := t.q.AddErrorTally(ctx, db.AddErrorTallyParams{
			SkillID: s.Row, Day: health.DayOf(at), Code: e.Code, Count: e.Count,
			LastMessage: e.LastMessage, LastStderr: e.LastStderr, LastAt: e.LastAt,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Callers returns a skill's calls by caller and version, latest first. Given a version, it leaves out the other known ones.
func (r Reader) Callers(ctx context.Context, s *skill.Skill, version string, since time.Time, most int32) ([]api.CallerUsage, error) {
	rows, err := r.q.CallerTallies(ctx, db.CallerTalliesParams{SkillID: s.Row, Since: since, OfVersion: version, Most: most})
	return orEmpty(each(rows, func(row db.CallerTalliesRow) api.CallerUsage {
		row.LastUsedAt = row.LastUsedAt.UTC()
		return api.CallerUsage(row)
	})), err
}

// Errors returns a skill's errors by code, latest first.
func (r Reader) Errors(ctx context.Context, s *skill.Skill, since time.Time, most int32) ([]api.RecentError, error) {
	rows, err := r.q.ErrorTallies(ctx, s.Row, since, most)
	return orEmpty(each(rows, func(row db.ErrorTalliesRow) api.RecentError {
		row.LastAt = row.LastAt.UTC()
		return api.RecentError(row)
	})), err
}

// PruneOwnerTallies deletes the callers and errors of the days before a time.
func (s *Store) PruneOwnerTallies(ctx context.Context, before time.Time) error {
	return errors.Join(prune(ctx, s.q.PruneCallerTallies, before, rowBatch), prune(ctx, s.q.PruneErrorTallies, before, rowBatch))
}

// ScheduledCall is a schedule, with the "namespace/name@range" that it calls.
type ScheduledCall struct{ Name, Creator, Skill string }

// SchedulesCalling returns the active and paused schedules of a skill.
func (r Reader) SchedulesCalling(ctx context.Context, id skill.ID) ([]ScheduledCall, error) {
	rows, err := r.q.SchedulesCalling(ctx, id.Key())
	return each(rows, func(row db.SchedulesCallingRow) ScheduledCall { return ScheduledCall(row) }), err
}
