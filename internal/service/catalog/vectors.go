package catalog

import (
	"maps"
	"slices"
	"sync"

	"skillshub/internal/format/manifest"
	"skillshub/internal/search"
)

// backlog holds the keys of indexed skills that have no vectors yet.
type backlog struct {
	tracking bool

	mu sync.Mutex
	// unchecked is the part of all whose vectors may be in the store by now.
	all, unchecked map[string]struct{}
}

func (b *backlog) add(key string) {
	if !b.tracking {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.all == nil {
		b.all, b.unchecked = map[string]struct{}{}, map[string]struct{}{}
	}
	b.all[key], b.unchecked[key] = struct{}{}, struct{}{}
}

func (b *backlog) remove(key string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.all, key)
	delete(b.unchecked, key)
}

func (b *backlog) recheck(keys []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, key := range keys {
		if _, waiting := b.all[key]; waiting {
			b.unchecked[key] = struct{}{}
		}
	}
}

// CountUnembedded returns how many discoverable skills have no vectors here yet.
func (c *Catalog) CountUnembedded() int {
	b := &c.snapshot.Load().unembedded
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.all)
}

// Unembedded returns the keys of those skills, in no order.
func (c *Catalog) Unembedded() []string {
	b := &c.snapshot.Load().unembedded
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.all))
}

// TakeUnchecked returns those of them whose vectors are worth looking for. Each
// comes again only once the change log says that some were stored, or on Recheck.
func (c *Catalog) TakeUnchecked() []string {
	b := &c.snapshot.Load().unembedded
	b.mu.Lock()
	defer b.mu.Unlock()
	keys := slices.Collect(maps.Keys(b.unchecked))
	clear(b.unchecked)
	return keys
}

// Recheck hands back keys that TakeUnchecked gave.
func (c *Catalog) Recheck(keys []string) { c.snapshot.Load().unembedded.recheck(keys) }

// Text is what must be embedded for one version of a skill.
type Text struct {
	key, digest string
	Passages    []string
	// Vectors is for its holder to fill, one for each passage.
	Vectors [][]float32
}

// Texts returns the passages of those skills that are still discoverable.
func (c *Catalog) Texts(keys []string) (texts []Text, err error) {
	s := c.snapshot.Load()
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
func (c *Catalog) SetVectors(texts []Text) {
	c.syncing.Lock()
	defer c.syncing.Unlock()
	s := c.snapshot.Load()
	for _, text := range texts {
		entry := s.entry(text.key)
		if len(text.Vectors) == len(text.Passages) && entry != nil && entry.discoverable() && entry.Current.Digest == text.digest {
			s.index.SetVectors(text.key, text.Vectors)
			s.unembedded.remove(text.key)
		}
	}
}
