// Package limits bounds what requests may hold at once. A Counter refuses the
// request that is over its limit, and a Budget makes it wait for a while first.
package limits

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
)

// Budget is an amount, usually bytes of memory, that requests share. A request
// takes its part before it allocates, and holds it until its reply is written.
type Budget struct {
	what    string
	size    int64
	maxWait time.Duration
	free    *semaphore.Weighted
}

// NewBudget returns a budget. what names its users in a refusal, such as "downloads".
func NewBudget(what string, size int64, maxWait time.Duration) *Budget {
	return &Budget{what, size, maxWait, semaphore.NewWeighted(size)}
}

// Take holds an amount until ctx ends. An amount larger than the budget takes all of it.
func (b *Budget) Take(ctx context.Context, amount int64) error {
	if amount = min(amount, b.size); !b.free.TryAcquire(amount) {
		waiting, cancel := context.WithTimeout(ctx, b.maxWait)
		defer cancel()
		if b.free.Acquire(waiting, amount) != nil {
			return errBusy(b.what)
		}
	}
	context.AfterFunc(ctx, func() { b.free.Release(amount) })
	return nil
}
