package catalog

import (
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
)

// Zombies pages through the zombies that the caller could restore, by name.
func (c *Catalog) Zombies(caller access.Caller, request page.Request) (api.Page[api.Skill], error) {
	return c.owned(caller, request, "zombies", func(entry *Entry) bool { return entry.State == api.StateZombie })
}

// Rollouts pages through the skills with a canary that the caller could promote, by name.
func (c *Catalog) Rollouts(caller access.Caller, request page.Request) (api.Page[api.Skill], error) {
	return c.owned(caller, request, "rollouts", func(entry *Entry) bool {
		return entry.Rollout != nil && entry.Canary() != nil && entry.State != api.StateRetired
	})
}

// owned reads only the namespaces where the caller may publish, and stops when the page is full.
func (c *Catalog) owned(caller access.Caller, request page.Request, list string, wanted func(*Entry) bool) (api.Page[api.Skill], error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return api.Page[api.Skill]{}, err
	}
	window, err := request.Open(list)
	if err != nil {
		return api.Page[api.Skill]{}, err
	}
	var prefixes []string
	for key, namespace := range c.Namespaces() {
		if caller.Can(api.ScopePublish, namespace.Name) {
			prefixes = append(prefixes, key+"/")
		}
	}
	slices.Sort(prefixes)

	var entries []*Entry
	s := c.snapshot.Load()
	s.mu.RLock()
	for i := 0; i < len(prefixes) && len(entries) <= window.Limit; i++ {
		s.entries.AscendRange(&Entry{key: max(prefixes[i], window.After+"\x00")}, &Entry{key: prefixes[i] + "\xff"}, func(entry *Entry) bool {
			if !entry.Purged && wanted(entry) {
				entries = append(entries, entry)
			}
			return len(entries) <= window.Limit
		})
	}
	s.mu.RUnlock()

	return c.listed(caller, window, entries), nil
}
