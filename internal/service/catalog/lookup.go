package catalog

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// Entry returns a skill whoever may see it, or nil.
func (c *Catalog) Entry(id skill.ID) *Entry { return c.snapshot.Load().entry(id.Key()) }

// Visible returns a skill that the caller may see, or nil.
func (c *Catalog) Visible(caller access.Caller, id skill.ID) *Entry {
	if entry := c.Entry(id); entry != nil && caller.Sees(entry.Settings()) {
		return entry
	}
	return nil
}

// Find is Visible with a refusal, which is the same for hidden and missing skills.
func (c *Catalog) Find(caller access.Caller, id skill.ID) (*Entry, error) {
	if entry := c.Visible(caller, id); entry != nil {
		return entry, nil
	}
	return nil, api.Problemf(api.CodeNotFound, "there is no skill %.140q: check the name, or search /v1/skills/discover", id.String())
}

// FindInService is Find for a skill that must not be retired.
func (c *Catalog) FindInService(caller access.Caller, id skill.ID) (*Entry, error) {
	entry, err := c.Find(caller, id)
	if err != nil || entry.State != api.StateRetired {
		return entry, err
	}
	problem := api.Problemf(api.CodeSkillRetired, "%s is retired", entry.ID)
	problem.Reason, problem.Successor = entry.Reason, c.successor(caller, entry)
	if problem.Successor != "" {
		problem.Detail += ": use " + problem.Successor
	}
	return nil, problem
}

func (c *Catalog) successor(caller access.Caller, entry *Entry) string {
	if id, err := skill.ParseID(entry.Successor); err == nil && c.Visible(caller, id) != nil {
		return entry.Successor
	}
	return ""
}

// Successor follows a reference from a retired skill to the one that replaced it,
// at that one's current version.
func (c *Catalog) Successor(caller access.Caller, wanted skill.Dependency) skill.Dependency {
	const mostRenames = 5
	for range mostRenames {
		entry := c.Visible(caller, wanted.ID)
		if entry == nil || entry.State != api.StateRetired {
			break
		}
		id, err := skill.ParseID(entry.Successor)
		if err != nil {
			break
		}
		wanted = skill.Dependency{ID: id}
	}
	return wanted
}

// Administered returns the name of a namespace that exists, and of which the
// caller is an admin, with the snapshot up to date.
func (c *Catalog) Administered(ctx context.Context, caller access.Caller, name string) (string, error) {
	if err := caller.RequireIn(api.ScopeAdmin, name); err != nil {
		return "", err
	}
	if err := c.Sync(ctx); err != nil {
		return "", err
	}
	if namespace := c.Namespace(name); namespace != nil {
		return namespace.Name, nil
	}
	return "", api.Problemf(api.CodeNotFound, "there is no namespace %.70q: PUT it to make it", name)
}

// Lookup finds dependencies as the caller sees them.
func (c *Catalog) Lookup(caller access.Caller) skill.Lookup {
	return func(id skill.ID) *skill.Skill {
		if entry := c.Visible(caller, id); entry != nil {
			return entry.Skill
		}
		return nil
	}
}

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

// Entries returns the skills that pass a test, by name, whoever may see them. It
// reads the whole catalog.
func (c *Catalog) Entries(wanted func(*Entry) bool) (entries []*Entry) {
	s := c.snapshot.Load()
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.entries.Ascend(func(entry *Entry) bool {
		if wanted(entry) {
			entries = append(entries, entry)
		}
		return true
	})
	return entries
}

// EntriesIn returns a namespace's own skills.
func (c *Catalog) EntriesIn(namespace string) (entries []*Entry) {
	s, key := c.snapshot.Load(), skill.Fold(namespace)
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.entries.AscendRange(&Entry{key: key + "/"}, &Entry{key: key + "/\xff"}, func(entry *Entry) bool {
		entries = append(entries, entry)
		return true
	})
	return entries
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

// Settings returns what holds for the whole hub.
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
