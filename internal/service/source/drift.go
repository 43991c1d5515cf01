package source

import (
	"context"
	"sync"

	"skillshub/api"
)

// drifts counts the results that did not fit their schemas, by skill row, until they are stored.
type drifts struct {
	mu      sync.Mutex
	pending map[int64]api.Drift
}

// CountDrift notes that a result did not fit its skill's output schema, for the source's owner to see.
func (s *Service) CountDrift(skillRow int64, example string) {
	s.Metrics.Drifts.Inc()
	s.drifts.mu.Lock()
	defer s.drifts.mu.Unlock()
	if s.drifts.pending == nil {
		s.drifts.pending = map[int64]api.Drift{}
	}
	s.drifts.pending[skillRow] = api.Drift{Calls: s.drifts.pending[skillRow].Calls + 1, Example: example, LastAt: s.Now()}
}

// storeDrifts drops the counts that it cannot store: the next such result brings the news again.
func (s *Service) storeDrifts(ctx context.Context) error {
	s.drifts.mu.Lock()
	pending := s.drifts.pending
	s.drifts.pending = nil
	s.drifts.mu.Unlock()
	for row, drift := range pending {
		if err := s.Store.AddDrift(ctx, row, drift); err != nil {
			return err
		}
	}
	return nil
}
