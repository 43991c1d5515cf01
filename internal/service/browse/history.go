package browse

import (
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// Day is one day of a skill's call statistics, in UTC.
type Day struct {
	Start    time.Time
	Failures int64
	api.Health
}

// History returns each day of the health window that ends at now, oldest first.
func (s *Service) History(ctx context.Context, caller access.Caller, id skill.ID, now time.Time) (days []Day, err error) {
	entry, err := s.Catalog.Find(caller, id)
	if err != nil {
		return nil, err
	}
	first := health.WindowStart(now)
	tallies, err := s.Store.Tallies(ctx, []int64{entry.Row}, first)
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
