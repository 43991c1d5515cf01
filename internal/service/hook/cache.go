package hook

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"skillshub/internal/domain/hookrule"
)

const (
	// cacheBytes bounds one replica's cache, and entryBytes is an entry's overhead.
	cacheBytes = 64 << 20
	entryBytes = 256
)

// cache holds unredacted results, so that a redact hook added later applies to them too.
type cache struct {
	mu      sync.Mutex
	results *simplelru.LRU[[sha256.Size]byte, cacheEntry]
	bytes   int
}

type cacheEntry struct {
	result json.RawMessage
	at     time.Time
}

func newCache() *cache {
	c := &cache{}
	// It fails only for a size below 1.
	c.results, _ = simplelru.NewLRU(math.MaxInt, func(_ [sha256.Size]byte, old cacheEntry) { c.bytes -= entryBytes + len(old.result) })
	return c
}

// Slot is one call's place in the cache. The nil Slot holds nothing.
type Slot struct {
	service *Service
	hook    *hookrule.Hook
	key     [sha256.Size]byte
}

// Slot returns a call's place if its skill is idempotent and a cache hook fires.
// The context is part of the key, since one token may serve many users.
func (s *Service) Slot(ctx context.Context, caches []*hookrule.Hook, e *hookrule.Event, digest string, paramsHash []byte) *Slot {
	for _, hook := range caches {
		fires, err := hook.Fires(e)
		if s.record(ctx, hook, false, err); fires && e.Skill.Idempotent {
			context := maps.Clone(e.Context)
			delete(context, "trace_id")
			key, _ := json.Marshal([]any{hook.ID, e.Caller.ID, digest, paramsHash, context}) // it was decoded from JSON
			return &Slot{s, hook, sha256.Sum256(key)}
		}
	}
	return nil
}

// Fresh returns a result to serve instead of calling, or nil.
func (s *Slot) Fresh() json.RawMessage {
	if s == nil {
		return nil
	}
	return s.within(time.Duration(s.hook.Action.TTL))
}

// Stale returns a result to serve after a failure, or nil.
func (s *Slot) Stale() json.RawMessage {
	if s == nil {
		return nil
	}
	return s.within(time.Duration(s.hook.Action.TTL + s.hook.Action.StaleIfError))
}

func (s *Slot) within(age time.Duration) json.RawMessage {
	c := s.service.cache
	c.mu.Lock()
	entry, found := c.results.Get(s.key)
	c.mu.Unlock()
	if !found || s.service.Now().Sub(entry.at) >= age {
		return nil
	}
	s.service.Metrics.Hooks.WithLabelValues(s.hook.Action.Type, "acted").Inc()
	return entry.result
}

// Keep stores a result, and evicts the least recently used to make room.
func (s *Slot) Keep(result json.RawMessage) {
	if s == nil {
		return
	}
	c := s.service.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	c.results.Remove(s.key)
	c.results.Add(s.key, cacheEntry{result, s.service.Now()})
	for c.bytes += entryBytes + len(result); c.bytes > cacheBytes; {
		c.results.RemoveOldest()
	}
}
