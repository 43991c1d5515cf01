package mcp

import (
	"context"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

const (
	idleTimeout = 10 * time.Minute
	// maxSessions is how many are kept. Past it, a session ends with its last call.
	maxSessions = 4096
)

// sessionKey holds the caller, so that one caller's state in a server never reaches another. It holds the stored
// credential, since a server may check that only when a session opens.
type sessionKey struct{ namespace, url, caller, credential string }

// pool keeps sessions open between calls.
type pool struct {
	mu   sync.Mutex
	open map[sessionKey]*pooled
}

// pooled is the place of one caller's session, which is replaced when it ends.
type pooled struct {
	key sessionKey
	// calls and idle are guarded by the pool's lock.
	calls int
	idle  *time.Timer
	// turn guards current. It is a channel, so that a call can stop waiting for another's handshake.
	turn    chan struct{}
	current *session
}

func (p *pool) acquire(key sessionKey) *pooled {
	p.mu.Lock()
	defer p.mu.Unlock()
	entry := p.open[key]
	if entry == nil {
		entry = &pooled{key: key, turn: make(chan struct{}, 1)}
		entry.idle = time.AfterFunc(idleTimeout, func() { p.evict(entry) })
		p.open[key] = entry
	}
	entry.calls++
	return entry
}

func (p *pool) release(entry *pooled) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if entry.calls--; len(p.open) > maxSessions {
		entry.idle.Reset(0)
	} else {
		entry.idle.Reset(idleTimeout)
	}
}

// evict ends a session, unless it has a call, whose release sets the timer again.
func (p *pool) evict(entry *pooled) {
	p.mu.Lock()
	idle := entry.calls == 0 && p.open[entry.key] == entry
	if idle {
		delete(p.open, entry.key)
		entry.idle.Stop()
	}
	p.mu.Unlock()
	if idle && entry.current != nil {
		entry.current.close()
	}
}

func (p *pool) close() {
	var closing sync.WaitGroup
	p.mu.Lock()
	for _, entry := range p.open {
		closing.Go(func() { p.evict(entry) })
	}
	p.mu.Unlock()
	closing.Wait()
}

// session returns the open session, or connects.
func (p *pooled) session(ctx context.Context, deadline time.Time, connect func() (*session, error)) (_ *session, err error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-time.After(time.Until(deadline)):
		return nil, outbound.Failf(api.ReasonTimeout, "the server did not open a session in time")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if p.current == nil || p.current.ended.Load() {
		p.current, err = connect()
	}
	return p.current, err
}
