package catalog

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// Day is one day of a skill's record, in UTC.
type Day struct {
	Start    time.Time
	Failures int64
	api.Health
}

// History returns every day that a skill's record covers at a moment, oldest first.
func (c *Catalog) History(ctx context.Context, caller access.Caller, id skill.ID, now time.Time) (days []Day, err error) {
	entry, err := c.Find(caller, id)
	if err != nil {
		return nil, err
	}
	first := health.WindowStart(now)
	tallies, err := c.store.Tallies(ctx, []int64{entry.Row}, first)
	if err != nil {
		return nil, err
	}
	byDay := map[int64][]health.Tally{}
	for _, tally := range tallies[entry.Row] {
		byDay[tally.Day.Unix()] = append(byDay[tally.Day.Unix()], tally)
	}
	for start := first; !start.After(now); start = start.Add(24 * time.Hour) {
		day := Day{Start: start, Health: health.Summarize(byDay[start.Unix()], time.Time{})}
		for _, tally := range byDay[start.Unix()] {
			day.Failures += tally.Failures
		}
		days = append(days, day)
	}
	return days, nil
}
