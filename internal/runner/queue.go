package runner

import (
	"context"
	"sync"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

// queue caps the scripts that run at once, and the calls that wait for a turn.
type queue struct {
	running chan struct{}
	waiting limits.Counter
	closed  chan struct{}
	close   func()
}

func newQueue(running, waiting int) *queue {
	closed := make(chan struct{})
	return &queue{make(chan struct{}, running), limits.Counter{Max: waiting}, closed, sync.OnceFunc(func() { close(closed) })}
}

func (q *queue) draining() bool {
	select {
	case <-q.closed:
		return true
	default:
		return false
	}
}

// enter waits for a turn until ctx ends.
func (q *queue) enter(ctx context.Context) (leave func(), err error) {
	if q.draining() {
		return nil, q.refusal()
	}
	leave = func() { <-q.running }
	select {
	case q.running <- struct{}{}:
		return leave, nil
	default:
	}
	if !q.waiting.Acquire() {
		return nil, q.refusal()
	}
	defer q.waiting.Release()
	select {
	case q.running <- struct{}{}:
		return leave, nil
	case <-q.closed:
	case <-ctx.Done():
	}
	return nil, q.refusal()
}

func (q *queue) refusal() error {
	if q.draining() {
		return notStarted(api.CauseBusy, "it is shutting down; try again shortly")
	}
	return notStarted(api.CauseBusy, "it is running as many scripts as --max-scripts allows (%d); try again shortly", cap(q.running))
}
