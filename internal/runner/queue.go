package runner

import (
	"context"
	"sync"

	"skillshub/api"
)

// queue caps the scripts that run at once, and the calls that wait for a turn.
type queue struct {
	running, waiting chan struct{}
	closed           chan struct{}
	close            func()
}

func newQueue(running, waiting int) *queue {
	closed := make(chan struct{})
	return &queue{make(chan struct{}, running), make(chan struct{}, waiting), closed, sync.OnceFunc(func() { close(closed) })}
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
	select {
	case q.waiting <- struct{}{}:
		defer func() { <-q.waiting }()
	default:
		return nil, q.refusal()
	}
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
