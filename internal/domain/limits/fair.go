package limits

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"skillshub/api"
)

// FairBudget is an amount of memory of which one caller can hold only a share. A caller queues for its own share
// first, so its backlog delays nobody else.
type FairBudget struct {
	what    string
	share   int64
	maxWait time.Duration
	free    *semaphore.Weighted

	mu      sync.Mutex
	callers map[string]*callerShare
}

type callerShare struct {
	free *semaphore.Weighted
	// users counts the requests that hold some of it or wait for it. At zero the share is forgotten.
	users int
}

// NewFairBudget returns a budget. what names its users in a refusal, such as "large requests".
func NewFairBudget(what string, size, share int64, maxWait time.Duration) *FairBudget {
	return &FairBudget{what: what, share: share, maxWait: maxWait, free: semaphore.NewWeighted(size), callers: map[string]*callerShare{}}
}

// Hold waits for an amount, and holds it until release is called. An amount larger than a share takes all of the share.
func (b *FairBudget) Hold(ctx context.Context, caller string, amount int64) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, b.maxWait)
	defer cancel()
	amount = min(amount, b.share)
	own := b.join(caller)
	if own.Acquire(ctx, amount) != nil {
		b.leave(caller)
		return nil, api.Problemf(api.CodeUnavailable, "this caller has too many %s in flight: retry after the time in Retry-After", b.what)
	}
	if b.free.Acquire(ctx, amount) != nil {
		own.Release(amount)
		b.leave(caller)
		return nil, errBusy(b.what)
	}
	return func() {
		b.free.Release(amount)
		own.Release(amount)
		b.leave(caller)
	}, nil
}

func (b *FairBudget) join(caller string) *semaphore.Weighted {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.callers[caller] == nil {
		b.callers[caller] = &callerShare{free: semaphore.NewWeighted(b.share)}
	}
	b.callers[caller].users++
	return b.callers[caller].free
}

func (b *FairBudget) leave(caller string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.callers[caller].users--; b.callers[caller].users == 0 {
		delete(b.callers, caller)
	}
}

func errBusy(what string) error {
	return api.Problemf(api.CodeUnavailable, "this replica is busy with too many %s: retry after the time in Retry-After", what)
}
