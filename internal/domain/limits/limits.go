// Package limits bounds the memory that requests hold at once.
//
// A request takes its share before it allocates, and gives it back when its
// context ends, which is after its reply has been written. One that finds no room
// waits its turn for a while, and is then told to come back.
package limits

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"skillshub/api"
)

// Room is a number of bytes that requests share.
type Room struct {
	what     string
	size     int64
	patience time.Duration
	free     *semaphore.Weighted
}

// New returns a room. what names its users in a refusal, such as "downloads".
func New(what string, size int64, patience time.Duration) *Room {
	return &Room{what, size, patience, semaphore.NewWeighted(size)}
}

// Take holds bytes until ctx ends. More than the room has takes all of it.
func (r *Room) Take(ctx context.Context, bytes int64) error {
	if bytes = min(bytes, r.size); !r.free.TryAcquire(bytes) {
		waiting, cancel := context.WithTimeout(ctx, r.patience)
		defer cancel()
		if r.free.Acquire(waiting, bytes) != nil {
			return api.Problemf(api.CodeUnavailable, "this replica has all the %s that it can hold: wait as Retry-After says", r.what)
		}
	}
	context.AfterFunc(ctx, func() { r.free.Release(bytes) })
	return nil
}
