package rest

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// maxCallers bounds the limiter's memory. The least recently seen caller is evicted, and its bucket has
// probably refilled anyway.
const maxCallers = 1 << 16

// maxRateWait lets an installer fetch a namespace of thousands of skills at once.
const maxRateWait = 20 * time.Second

// limiter gives each caller a token bucket that holds one second's requests. A nil limiter allows
// everything.
type limiter struct {
	perSecond int
	buckets   *lru.Cache[string, *rate.Limiter]
}

func newLimiter(perSecond int) *limiter {
	if perSecond <= 0 {
		return nil
	}
	buckets, _ := lru.New[string, *rate.Limiter](maxCallers) // fails only for a size below 1
	return &limiter{perSecond, buckets}
}

func (l *limiter) allow(caller string) bool { return l == nil || l.bucket(caller).Allow() }

// wait blocks until the caller may proceed. It fails at once if that would take longer than maxRateWait.
func (l *limiter) wait(ctx context.Context, caller string) bool {
	ctx, cancel := context.WithTimeout(ctx, maxRateWait)
	defer cancel()
	return l.bucket(caller).Wait(ctx) == nil
}

func (l *limiter) bucket(caller string) *rate.Limiter {
	bucket, found := l.buckets.Get(caller)
	if !found {
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond)
		if raced, found, _ := l.buckets.PeekOrAdd(caller, bucket); found {
			bucket = raced
		}
	}
	return bucket
}
