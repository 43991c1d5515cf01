package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"
)

var errFull = errors.New("every session has a call in flight: retry, or raise the bridge's --max-sessions")

// session is one client's process.
type session struct {
	id      string
	process *process
	stop    context.CancelFunc
	// The pool's lock guards the rest.
	calls    int
	lastUsed time.Time
	idle     *time.Timer
}

// pool keeps the sessions, bounded in number and in idle time.
type pool struct {
	options Options
	// ctx is the parent of the processes' contexts.
	ctx     context.Context
	stopAll context.CancelFunc
	// running holds a value for each process, including those whose sessions have ended and that are yet to exit.
	running chan struct{}

	mu       sync.Mutex
	sessions map[string]*session
}

func newPool(options Options) *pool {
	p := &pool{options: options, running: make(chan struct{}, options.MaxSessions), sessions: map[string]*session{}}
	p.ctx, p.stopAll = context.WithCancel(context.Background())
	return p
}

// open starts a session, which the caller must release.
func (p *pool) open(ctx context.Context) (*session, error) {
	lifetime, stop := context.WithCancel(p.ctx)
	s := &session{id: rand.Text(), stop: stop, calls: 1}
	err := p.add(s)
	if err == nil {
		err = p.start(ctx, lifetime, s)
	}
	if err != nil {
		stop()
		p.end(s.id)
		return nil, err
	}
	return s, nil
}

// add makes room, if it must, by ending the session that has been idle longest.
func (p *pool) add(s *session) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.sessions) >= p.options.MaxSessions {
		var oldest *session
		for _, other := range p.sessions {
			if other.calls == 0 && (oldest == nil || other.lastUsed.Before(oldest.lastUsed)) {
				oldest = other
			}
		}
		if oldest == nil {
			return errFull
		}
		p.remove(oldest)
	}
	s.idle = time.AfterFunc(p.options.IdleTimeout, func() { p.expire(s) })
	p.sessions[s.id] = s
	return nil
}

// start waits for a free place until ctx ends. The process then runs until lifetime does.
func (p *pool) start(ctx, lifetime context.Context, s *session) (err error) {
	select {
	case p.running <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	case <-lifetime.Done():
		return errEnded
	}
	if s.process, err = startProcess(lifetime, p.options); err != nil {
		<-p.running
		return err
	}
	go func() {
		<-s.process.done
		p.end(s.id)
		<-s.process.exited
		<-p.running
	}()
	return nil
}

// acquire returns a session that the caller must release, or nil if it has ended.
func (p *pool) acquire(id string) *session {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.sessions[id]
	if s != nil {
		s.calls++
	}
	return s
}

func (p *pool) release(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.calls--
	if p.sessions[s.id] == s {
		s.lastUsed = time.Now()
		s.idle.Reset(p.options.IdleTimeout)
	}
}

// expire leaves a session that has a call, whose release sets the timer again.
func (p *pool) expire(s *session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.calls == 0 {
		p.remove(s)
	}
}

// end reports whether there was such a session.
func (p *pool) end(id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.sessions[id]
	if s != nil {
		p.remove(s)
	}
	return s != nil
}

// remove needs the lock.
func (p *pool) remove(s *session) {
	delete(p.sessions, s.id)
	s.idle.Stop()
	s.stop()
}

// close takes every place, which waits for the processes to exit and keeps new ones from starting.
func (p *pool) close() {
	p.stopAll()
	for range cap(p.running) {
		p.running <- struct{}{}
	}
}
