package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// QueueServedWithin reports whether any replica has lately said that it works a job queue.
func (s *Store) QueueServedWithin(ctx context.Context, name string, period time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	queue, err := s.inserter.QueueGet(ctx, name)
	if errors.Is(err, rivertype.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, translate(err)
	}
	return time.Since(queue.UpdatedAt) < period, nil
}
