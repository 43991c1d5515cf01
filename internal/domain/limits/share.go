package limits

import "sync"

// WithinShare reports whether an owner that holds some of a pool may take one more: it must
// hold fewer than are free. So the first can take half, the next half of the rest, and so on.
func WithinShare(held, free int) bool { return held < free }

// Pool has Max slots, of which each owner may take its share.
type Pool struct {
	Max   int
	mu    sync.Mutex
	taken int
	held  map[string]int
}

// Acquire takes a slot if the owner is within its share. After ok, call Release.
// full tells a pool with no slot left from an owner that has had its share.
func (p *Pool) Acquire(owner string) (ok, full bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !WithinShare(p.held[owner], p.Max-p.taken) {
		return false, p.taken == p.Max
	}
	if p.held == nil {
		p.held = map[string]int{}
	}
	p.held[owner]++
	p.taken++
	return true, false
}

// Release frees one of an owner's slots.
func (p *Pool) Release(owner string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.taken--
	if p.held[owner]--; p.held[owner] == 0 {
		delete(p.held, owner)
	}
}
