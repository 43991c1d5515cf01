package limits

import (
	"context"
	"slices"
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
	// Amounts over spare, which is what a whole share leaves, queue for large first. A semaphore serves in order,
	// so if they waited for free they would hold up the small amounts that fit.
	spare int64
	large *semaphore.Weighted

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
	return &FairBudget{
		what: what, share: share, maxWait: maxWait, free: semaphore.NewWeighted(size),
		spare: size - share, large: semaphore.NewWeighted(share), callers: map[string]*callerShare{},
	}
}

// Hold waits for an amount, and holds it until release is called. An amount larger than a share takes all of the share.
func (b *FairBudget) Hold(ctx context.Context, caller string, amount int64) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, b.maxWait)
	defer cancel()
	amount = min(amount, b.share)
	own := b.join(caller)
	queues := []*semaphore.Weighted{own, b.free}
	if amount > b.spare {
		queues = []*semaphore.Weighted{own, b.large, b.free}
	}
	giveBack := func(held []*semaphore.Weighted) {
		for _, queue := range slices.Backward(held) {
			queue.Release(amount)
		}
		b.leave(caller)
	}
	for i, queue := range queues {
		if queue.Acquire(ctx, amount) == nil {
			continue
		}
		if giveBack(queues[:i]); queue != own {
			return nil, errBusy(b.what)
		}
		return nil, api.Problemf(api.CodeUnavailable, "this caller has too many %s in flight: retry after the time in Retry-After", b.what)
	}
	return func() { giveBack(queues) }, nil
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
