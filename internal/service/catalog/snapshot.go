package catalog

import (
	"crypto/sha256"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/btree"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/search"
)

// snapshot is the registry in memory. Its values are never changed, only replaced,
// so a reader needs the lock only while it looks one up.
type snapshot struct {
	// day is the last day of the health window. Only the running sync uses it.
	day time.Time

	index     *search.Index[*Entry]
	backlog   keyQueue
	unstudied unstudied
	settings  atomic.Pointer[postgres.Settings]
	hooks     atomic.Pointer[hookrule.Set]
	// switching is held while hooks and skills change together.
	switching sync.RWMutex

	mu         sync.RWMutex
	namespaces map[string]*namespaceCell
	entries    *btree.BTreeG[*Entry]
	// dependents holds, for a skill's key, the keys of those that depend on it.
	dependents keySets
	// providers holds, for a capability, the keys of those that declare it.
	providers keySets
	// fallbacks holds, for each of fallbackKeys, the keys of those that have such a step.
	fallbacks keySets
	// replaced holds, for a skill's key, the keys of the retired ones that name it as their successor.
	replaced keySets
	// hashedTools holds, for a tool name that ends in a hash, the key of its skill.
	hashedTools keySets
	toolsets    map[string]*access.Toolset
	tokens      map[string]*postgres.Token
	byHash      map[[sha256.Size]byte]*postgres.Token
	// signedOut holds when each session that was ended would have expired.
	signedOut map[string]time.Time
}

// namespaceCell is shared by a namespace's entries, so that making it private
// hides them all at once.
type namespaceCell struct {
	settings atomic.Pointer[api.Namespace]
	keyring  atomic.Pointer[postgres.Keyring]
	// states counts its skills, under the snapshot's lock.
	states map[api.State]int
}

// keySets holds a set of skills' keys under each name.
type keySets map[string]map[string]struct{}

func (k keySets) add(name, key string) {
	if k[name] == nil {
		k[name] = map[string]struct{}{}
	}
	k[name][key] = struct{}{}
}

func (k keySets) remove(name, key string) { delete(k[name], key) }

func newSnapshot() *snapshot {
	s := &snapshot{
		index:       search.NewIndex[*Entry](),
		backlog:     keyQueue{all: map[string]struct{}{}, unchecked: map[string]struct{}{}},
		namespaces:  map[string]*namespaceCell{},
		entries:     btree.NewG(32, func(a, b *Entry) bool { return a.key < b.key }),
		dependents:  keySets{},
		providers:   keySets{},
		fallbacks:   keySets{},
		replaced:    keySets{},
		hashedTools: keySets{},
		toolsets:    map[string]*access.Toolset{},
		tokens:      map[string]*postgres.Token{},
		signedOut:   map[string]time.Time{},
		byHash:      map[[sha256.Size]byte]*postgres.Token{},
	}
	s.settings.Store(&postgres.Settings{})
	s.hooks.Store(hookrule.NewSet(nil))
	return s
}

func (s *snapshot) entry(key string) *Entry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	entry, _ := s.entries.Get(&Entry{key: key})
	return entry
}

func (s *snapshot) cell(namespace string) *namespaceCell {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.namespaces[skill.Fold(namespace)]
}

func (s *snapshot) putNamespaces(namespaces []*api.Namespace, keyrings map[string]postgres.Keyring) {
	for _, namespace := range namespaces {
		s.index.SetPrivate(skill.Fold(namespace.Name), namespace.Visibility != api.Public)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, namespace := range namespaces {
		key := skill.Fold(namespace.Name)
		if s.namespaces[key] == nil {
			s.namespaces[key] = &namespaceCell{states: map[api.State]int{}}
		}
		s.namespaces[key].keyring.Store(new(keyrings[key]))
		s.namespaces[key].settings.Store(namespace)
	}
}

func (s *snapshot) replaceTokens(ids []string, tokens []*postgres.Token) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		if old := s.tokens[id]; old != nil {
			delete(s.tokens, id)
			delete(s.byHash, old.Hash)
		}
	}
	for _, token := range tokens {
		s.tokens[token.ID], s.byHash[token.Hash] = token, token
	}
}

func (s *snapshot) putSkill(stored postgres.Stored, record api.Health) error {
	cell := s.cell(stored.Namespace)
	if cell == nil {
		// Its namespace was created during this load. The log replay will add both.
		return nil
	}
	old := s.entry(stored.Key())
	entry, text, err := newEntry(stored, record, cell, old)
	if err != nil {
		return err
	}

	s.mu.Lock()
	s.entries.ReplaceOrInsert(entry)
	if old != nil {
		cell.states[old.State]--
		s.link(old, keySets.remove)
	}
	cell.states[entry.State]++
	s.link(entry, keySets.add)
	s.mu.Unlock()

	switch {
	case !entry.discoverable():
		s.index.Delete(entry.key)
		s.backlog.remove(entry.key)
	case text != nil:
		s.index.Put(text, entry, entry.signals())
		s.backlog.add(entry.key)
		if old == nil || !old.discoverable() {
			s.unstudied.add(entry.key)
		}
	default:
		s.index.Update(entry.key, entry, entry.signals())
	}
	return nil
}

// link adds an entry to each reverse index, or removes it. It needs s.mu to be held.
func (s *snapshot) link(entry *Entry, change func(sets keySets, name, key string)) {
	for key := range entry.dependencyKeys() {
		change(s.dependents, key, entry.key)
	}
	for _, capability := range entry.Capabilities {
		change(s.providers, skill.Fold(capability), entry.key)
	}
	for _, key := range entry.fallbacks {
		change(s.fallbacks, key, entry.key)
	}
	if key := entry.replacedBy(); key != "" {
		change(s.replaced, key, entry.key)
	}
	name := tooldef.Name(entry.ID)
	if _, plain := tooldef.ParseName(name); !plain {
		change(s.hashedTools, name, entry.key)
	}
}

func (s *snapshot) scan(prefix, after string, limit int, wanted func(*Entry) bool) (entries []*Entry) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.entries.AscendGreaterOrEqual(&Entry{key: max(prefix, after+"\x00")}, func(entry *Entry) bool {
		if len(entries) >= limit || !strings.HasPrefix(entry.key, prefix) {
			return false
		}
		if wanted(entry) {
			entries = append(entries, entry)
		}
		return true
	})
	return entries
}
