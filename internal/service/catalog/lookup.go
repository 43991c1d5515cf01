package catalog

import (
	"crypto/sha256"
	"maps"
	"math"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/search"
)

// Entry returns a skill whoever may see it, or nil.
func (c *Catalog) Entry(id skill.ID) *Entry { return c.snapshot.Load().entry(id.Key()) }

// Referrers returns the skills with an unyanked release that depends on this
// one, whoever may see them.
func (c *Catalog) Referrers(id skill.ID) []*Entry {
	s := c.snapshot.Load()
	return s.members(s.dependents, id.Key())
}

// Providers returns the skills whose current version declares a capability,
// whoever may see them.
func (c *Catalog) Providers(capability string) []*Entry {
	s := c.snapshot.Load()
	return s.members(s.providers, skill.Fold(capability))
}

func (s *snapshot) members(sets keySets, name string) []*Entry {
	s.mu.RLock()
	keys := slices.Sorted(maps.Keys(sets[name]))
	s.mu.RUnlock()
	entries := make([]*Entry, len(keys))
	for i, key := range keys {
		entries[i] = s.entry(key)
	}
	return entries
}

// Scan returns up to limit entries that are wanted, in key order, whoever may see them. It reads only the keys
// that start with prefix and sort above after. wanted runs under the snapshot's lock, so it must not call the catalog.
func (c *Catalog) Scan(prefix, after string, limit int, wanted func(*Entry) bool) []*Entry {
	return c.snapshot.Load().scan(prefix, after, limit, wanted)
}

// Entries is Scan over the whole catalog.
func (c *Catalog) Entries(wanted func(*Entry) bool) []*Entry {
	return c.Scan("", "", math.MaxInt, wanted)
}

// EntriesIn returns a namespace's own skills, whoever may see them.
func (c *Catalog) EntriesIn(namespace string) []*Entry {
	return c.Scan(skill.Fold(namespace)+"/", "", math.MaxInt, func(*Entry) bool { return true })
}

// Search queries the full-text index, which holds the skills that are not retired and have a current version.
func (c *Catalog) Search(query search.Query[*Entry]) []search.Hit[*Entry] {
	return c.snapshot.Load().index.Search(query)
}

// Standing tells where the skill with a key stands in a search.
func (c *Catalog) Standing(query search.Query[*Entry], key string) search.Standing[*Entry] {
	return c.snapshot.Load().index.Standing(query, key)
}

// LacksVectors reports whether none of the skills that a caller may find has been embedded yet.
func (c *Catalog) LacksVectors(caller access.Caller) bool {
	return c.snapshot.Load().index.LacksVectors(caller.Namespaces)
}

// Namespace returns a namespace whoever may see it, or nil.
func (c *Catalog) Namespace(name string) *api.Namespace {
	if cell := c.snapshot.Load().cell(name); cell != nil {
		return cell.settings.Load()
	}
	return nil
}

// Namespaces returns every namespace, by key.
func (c *Catalog) Namespaces() map[string]*api.Namespace {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	namespaces := make(map[string]*api.Namespace, len(s.namespaces))
	for key, cell := range s.namespaces {
		namespaces[key] = cell.settings.Load()
	}
	return namespaces
}

// NamespacesUnder returns the namespaces whose keys start with a prefix.
func (c *Catalog) NamespacesUnder(prefix string) (namespaces []*api.Namespace) {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	for key, cell := range s.namespaces {
		if strings.HasPrefix(key, prefix) {
			namespaces = append(namespaces, cell.settings.Load())
		}
	}
	return namespaces
}

// CountPublic returns how many public skills are in a state.
func (c *Catalog) CountPublic(state api.State) (count int) {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, cell := range s.namespaces {
		if cell.settings.Load().Visibility == api.Public {
			count += cell.states[state]
		}
	}
	return count
}

// Permissions returns the permission allowlist.
func (c *Catalog) Permissions() []string { return c.Settings().Permissions }

// Settings returns the hub-wide settings.
func (c *Catalog) Settings() *postgres.Settings { return c.snapshot.Load().settings.Load() }

// Keyring returns a namespace's keys and secrets. It is empty if there is no such namespace.
func (c *Catalog) Keyring(namespace string) *postgres.Keyring {
	if cell := c.snapshot.Load().cell(namespace); cell != nil {
		return cell.keyring.Load()
	}
	return &postgres.Keyring{}
}

// TokenByID returns a token, or nil.
func (c *Catalog) TokenByID(id string) *postgres.Token {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.tokens[id]
}

// Token returns the token whose secret has this hash, or nil.
func (c *Catalog) Token(hash [sha256.Size]byte) *postgres.Token {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.byHash[hash]
}

// Tokens returns every token, by id.
func (c *Catalog) Tokens() map[string]*postgres.Token {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.tokens)
}

// Hooks returns every hook.
func (c *Catalog) Hooks() *hookrule.Set { return c.snapshot.Load().hooks.Load() }
