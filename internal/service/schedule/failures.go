package schedule

import (
	"context"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Failures returns, by name, the last run of each of these schedules whose latest call did not succeed.
func (s *Service) Failures(ctx context.Context, caller access.Caller, schedules ...api.Schedule) (map[string]*api.Run, error) {
	names := make([]string, len(schedules))
	for i, listed := range schedules {
		names[i] = listed.Name
	}
	numbers, err := s.Store.FailedLastRuns(ctx, names)
	if err != nil {
		return nil, err
	}
	failures := map[string]*api.Run{}
	for name, number := range numbers {
		stored, err := find(ctx, s.Store.Reader, caller, name)
		if api.CodeOf(err) == api.CodeNotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		runs, err := s.Store.Runs(ctx, stored.ID, number+1, 1)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			failures[name] = new(runFormatter(*stored)(forReader(caller, run)))
		}
	}
	return failures, nil
}
