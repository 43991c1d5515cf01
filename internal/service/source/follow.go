package source

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/background"
)

const (
	pollInterval = time.Second
	// followers is how many due sources one replica syncs at once.
	followers = 8
	// retryAfter is how soon a sync is made again if its replica died. It outlasts a listing's timeout.
	retryAfter = 2 * listTimeout
)

var follower = access.System("sync")

// Run syncs each source when it is due, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var syncs sync.WaitGroup
	defer syncs.Wait()
	running := limits.Counter{Max: followers}
	for background.Sleep(ctx, pollInterval) {
		s.report(ctx, s.storeDrifts(ctx))
		for running.Acquire() {
			key, err := s.Store.TakeDueSource(ctx, s.Now(), s.Now().Add(retryAfter))
			if key == "" {
				running.Release()
				s.report(ctx, err)
				break
			}
			syncs.Go(func() {
				defer running.Release()
				id, _ := skill.ParseID(key)
				_, err := s.Sync(ctx, follower, id, false)
				s.report(ctx, err)
			})
		}
	}
}

// report logs the hub's own errors. A source's trouble is in its last outcome, for its owner.
func (s *Service) report(ctx context.Context, err error) {
	if api.CodeOf(err) == "" && ctx.Err() == nil {
		background.Report(ctx, s.Logger, err)
	}
}

// nextSync varies the interval by a tenth, so that sources which were saved together drift apart.
func nextSync(now time.Time, interval api.Duration) *time.Time {
	if interval == 0 {
		return nil
	}
	return new(now.Add(time.Duration(float64(interval) * (0.9 + 0.2*rand.Float64()))).UTC()) //nolint:gosec // jitter needs no secrecy
}
