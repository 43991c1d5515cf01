package search

import "sync"

const (
	// maxCachedPostings is 16 MB. An entry counts as entryCost postings more than it holds.
	maxCachedPostings = 4 << 20
	entryCost         = 32
)

// A grantedCache remembers which of a term's private postings some patterns see, since
// filtering a list takes longer than scoring it. It is emptied when it is full.
type grantedCache struct {
	mu      sync.RWMutex
	entries map[grantedKey]grantedPostings
	size    int
}

type grantedKey struct {
	patterns string
	term     term
}

type grantedPostings struct {
	postings []posting
	version  uint64 // of the list that they came from
}

func (c *grantedCache) get(key grantedKey) grantedPostings {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.entries[key]
}

func (c *grantedCache) put(key grantedKey, entry grantedPostings) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.size > maxCachedPostings {
		c.entries, c.size = map[grantedKey]grantedPostings{}, 0
	}
	c.size += len(entry.postings) - len(c.entries[key].postings) + entryCost + len(key.patterns)
	c.entries[key] = entry
}
