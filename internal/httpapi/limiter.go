package httpapi

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// maxCallers bounds the limiter's memory. The caller that it forgets is the one
// that has been quiet longest, whose bucket is likely full anyway.
const maxCallers = 1 << 16

// limiter gives each caller a bucket of one second's requests. Nil allows all.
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

func (l *limiter) allow(caller string) bool {
	if l == nil {
		return true
	}
	bucket, found := l.buckets.Get(caller)
	if !found {
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), l.perSecond)
		if raced, found, _ := l.buckets.PeekOrAdd(caller, bucket); found {
			bucket = raced
		}
	}
	return bucket.Allow()
}
