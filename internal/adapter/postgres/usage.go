package postgres

import (
	"context"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// Tallies returns the tallies of skills from a day on, by row number.
func (r Reader) Tallies(ctx context.Context, ids []int64, since time.Time) (map[int64][]health.Tally, error) {
	rows, err := r.q.Tallies(ctx, ids, since)
	tallies := map[int64][]health.Tally{}
	for _, row := range rows {
		tallies[row.SkillID] = append(tallies[row.SkillID], health.Tally{
			Day: row.Day, Caller: row.Caller, Outside: row.Outside, Era: int(row.Era), Latency: row.Latency,
			Latest: row.Latest, At: orZero(row.LastCallAt),
			Counts: health.Counts{Successes: row.Successes, Refusals: row.Refusals, Failures: row.Failures},
		})
	}
	return tallies, err
}

// AddTally records calls to a locked skill under its current era, and marks it as used at that time.
func (t *Tx) AddTally(ctx context.Context, s *skill.Skill, tally health.Tally, at time.Time) error {
	t.changed.add(SkillChanged, s.Key())
	err := t.q.AddTally(ctx, db.AddTallyParams{
		SkillID: s.Row, Day: health.DayOf(at), Caller: tally.Caller, Outside: tally.Outside, Era: int32(s.Era),
		Successes: tally.Successes, Refusals: tally.Refusals, Failures: tally.Failures, Latency: orEmpty(tally.Latency),
		Latest: tally.Latest, LastCallAt: &tally.At, KeepLatest: health.LatestCalls,
	})
	if err != nil {
		return err
	}
	return t.q.MarkUsed(ctx, at, []int64{s.Row})
}

// ClaimRequestIDs records a caller's request ids, and returns those that are new.
func (t *Tx) ClaimRequestIDs(ctx context.Context, s *skill.Skill, caller string, ids []string, at time.Time) ([]string, error) {
	return t.q.ClaimReportedCalls(ctx, db.ClaimReportedCallsParams{SkillID: s.Row, Caller: caller, RequestIds: ids, At: at})
}
