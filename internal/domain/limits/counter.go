package limits

import (
	"sync"
	"sync/atomic"
)

// Counter lets at most Max operations be in flight.
type Counter struct {
	Max      int
	inFlight atomic.Int64
}

// Acquire counts one more operation, or reports false at the limit. After true, call Release.
func (c *Counter) Acquire() bool {
	if c.inFlight.Add(1) > int64(c.Max) {
		c.Release()
		return false
	}
	return true
}

// Release ends an operation.
func (c *Counter) Release() { c.inFlight.Add(-1) }

// InFlight returns the present count.
func (c *Counter) InFlight() int { return min(int(c.inFlight.Load()), c.Max) }

// KeyedCounter is a Counter for each key. An idle key takes no memory.
type KeyedCounter[K comparable] struct {
	Max      int
	mu       sync.Mutex
	inFlight map[K]int
}

// Acquire counts one more operation for key, or reports false at the limit. After true, call Release.
func (c *KeyedCounter[K]) Acquire(key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inFlight[key] >= c.Max {
		return false
	}
	if c.inFlight == nil {
		c.inFlight = map[K]int{}
	}
	c.inFlight[key]++
	return true
}

// Release ends one of key's operations.
func (c *KeyedCounter[K]) Release(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inFlight[key]--; c.inFlight[key] == 0 {
		delete(c.inFlight, key)
	}
}
