package learning

import (
	"slices"
	"sync"
	"sync/atomic"

	"skillshub/api"
)

const (
	// maxQueued bounds the bytes in one queue. An item is taken to need itemBytes beside its text.
	maxQueued, itemBytes = 16 << 20, 256
	writeBatch           = 1000
)

// queue holds items until they are written. Adding never waits: when it is full, the new item is dropped.
type queue[T interface{ textBytes() int }] struct {
	mu      sync.Mutex
	items   []T
	bytes   int
	dropped atomic.Int64
}

func (q *queue[T]) add(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if size := itemBytes + item.textBytes(); q.bytes+size <= maxQueued {
		q.items, q.bytes = append(q.items, item), q.bytes+size
	} else {
		q.dropped.Add(1)
	}
}

func (q *queue[T]) count() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.items)
}

// drain writes the items that are there now, up to the first that is not due. due may be nil. While the database is
// unreachable they stay. A batch that it refuses is dropped, since it would block all later ones.
// Only one drain or remove may run at a time.
func (q *queue[T]) drain(due func(T) bool, write func([]T) error) error {
	q.mu.Lock()
	items := q.items
	q.mu.Unlock()
	if due != nil {
		if i := slices.IndexFunc(items, func(item T) bool { return !due(item) }); i >= 0 {
			items = items[:i]
		}
	}
	for batch := range slices.Chunk(items, writeBatch) {
		err := write(batch)
		if api.CodeOf(err) == api.CodeUnavailable {
			return err
		}
		q.shift(len(batch))
		if err != nil {
			q.dropped.Add(int64(len(batch)))
			return err
		}
	}
	return nil
}

// shift removes the first n items, and lets go of their text.
func (q *queue[T]) shift(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, item := range q.items[:n] {
		q.bytes -= itemBytes + item.textBytes()
	}
	clear(q.items[:n])
	q.items = q.items[n:]
}

func (q *queue[T]) remove(unwanted func(T) bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = slices.DeleteFunc(q.items, func(item T) bool {
		if !unwanted(item) {
			return false
		}
		q.bytes -= itemBytes + item.textBytes()
		return true
	})
}
