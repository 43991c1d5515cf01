package catalog

import (
	"maps"
	"slices"
	"sync"

	"skillshub/internal/format/manifest"
	"skillshub/internal/search"
)

// Backlog is the discoverable skills that have no vectors in the index yet.
type Backlog struct{ follower *Follower }

// Backlog returns the backlog, which stays empty unless it is enabled.
func (f *Follower) Backlog() Backlog { return Backlog{f} }

// Enable must be called before the first Sync.
func (b Backlog) Enable() { b.follower.trackVectors = true }

// keyQueue holds one snapshot's backlog.
type keyQueue struct {
	tracking bool

	mu sync.Mutex
	// unchecked is the part of all whose vectors may be in the store by now.
	all, unchecked map[string]struct{}
}

func (q *keyQueue) add(key string) {
	if !q.tracking {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.all[key], q.unchecked[key] = struct{}{}, struct{}{}
}

func (q *keyQueue) remove(key string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.all, key)
	delete(q.unchecked, key)
}

func (q *keyQueue) recheck(keys []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, key := range keys {
		if _, waiting := q.all[key]; waiting {
			q.unchecked[key] = struct{}{}
		}
	}
}

// Len returns how many skills are waiting.
func (b Backlog) Len() int {
	q := &b.follower.snapshot.Load().backlog
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.all)
}

// Keys returns their keys, in no order.
func (b Backlog) Keys() []string {
	q := &b.follower.snapshot.Load().backlog
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Collect(maps.Keys(q.all))
}

// TakeUnchecked returns the keys whose vectors may be in the database. It returns a key again
// only after Recheck, or once the change log says that vectors were stored for it.
func (b Backlog) TakeUnchecked() []string {
	q := &b.follower.snapshot.Load().backlog
	q.mu.Lock()
	defer q.mu.Unlock()
	keys := slices.Collect(maps.Keys(q.unchecked))
	clear(q.unchecked)
	return keys
}

// Recheck hands back keys that TakeUnchecked gave.
func (b Backlog) Recheck(keys []string) { b.follower.snapshot.Load().backlog.recheck(keys) }

// Text is what must be embedded for one version of a skill.
type Text struct {
	key, digest string
	Passages    []string
	// Vectors is filled by the caller, one for each passage.
	Vectors [][]float32
}

// Texts returns the passages of those skills that are still discoverable.
func (b Backlog) Texts(keys []string) (texts []Text, err error) {
	s := b.follower.snapshot.Load()
	for _, key := range keys {
		if entry := s.entry(key); entry != nil && entry.discoverable() {
			spec, err := manifest.Load(entry.Manifest)
			if err != nil {
				return nil, err
			}
			texts = append(texts, Text{key: key, digest: entry.Current.Digest, Passages: search.Passages(documentOf(key, &spec))})
		}
	}
	return texts, nil
}

// SetVectors indexes the texts that have all their vectors, and are still current.
func (b Backlog) SetVectors(texts []Text) {
	b.follower.syncing.Lock()
	defer b.follower.syncing.Unlock()
	s := b.follower.snapshot.Load()
	for _, text := range texts {
		entry := s.entry(text.key)
		current := entry != nil && entry.discoverable() && entry.Current.Digest == text.digest
		if current && len(text.Vectors) == len(text.Passages) {
			s.index.SetVectors(text.key, text.Vectors)
			s.backlog.remove(text.key)
		}
	}
}
