package catalog

import (
	"crypto/sha256"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/access"
	"skillshub/internal/postgres"
	"skillshub/internal/skill"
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
	s.mu.RLock()
	keys := slices.Sorted(maps.Keys(s.dependents[id.Key()]))
	s.mu.RUnlock()
	entries := make([]*Entry, len(keys))
	for i, key := range keys {
		entries[i] = s.entry(key)
	}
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
func (c *Catalog) Permissions() []string { return *c.snapshot.Load().permissions.Load() }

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
