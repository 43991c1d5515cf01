package catalog

import (
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

// Get returns a skill at its current version.
func (c *Catalog) Get(caller access.Caller, id skill.ID) (api.Skill, error) {
	entry, err := c.FindInService(caller, id)
	if err != nil {
		return api.Skill{}, err
	}
	return c.Describe(caller, entry), nil
}

// Describe returns an entry as the caller sees it.
func (c *Catalog) Describe(caller access.Caller, entry *Entry) api.Skill {
	described := api.Skill{
		Namespace: entry.Namespace, Name: entry.Name, Title: entry.Title, Description: entry.Description,
		Kind: entry.Kind, Level: 1, State: entry.State, StateReason: entry.Reason, Successor: c.successor(caller, entry),
		Pinned: entry.Pinned, RetireAt: c.policy.RetireAt(entry.Life), Health: entry.Health,
	}
	if current := entry.Current; current != nil {
		described.Version, described.Level = current.Version.String(), current.Level
		described.Endpoint, described.Digest = c.endpoint(caller, entry, current), current.Digest
		described.Manifest = c.shown(caller, entry, current, entry.Manifest)
		described.Signature = entry.signature(current)
	}
	if canary, rollout := entry.Canary(), entry.Rollout; canary != nil {
		described.Rollout = &api.Rollout{
			Version: canary.Version.String(), Percent: rollout.Percent, Since: rollout.Since,
			Calls: rollout.Canary.Calls, Failures: rollout.Canary.Failures,
			CurrentCalls: rollout.Control.Calls, CurrentFailures: rollout.Control.Failures,
		}
	}
	return described
}

// List pages through skills by name. Retired ones are listed only on request.
func (c *Catalog) List(caller access.Caller, filter Filter, request page.Request) (api.Page[api.Skill], error) {
	if err := api.Refuse(api.CodeMalformed, filter.check()...); err != nil {
		return api.Page[api.Skill]{}, err
	}
	window, err := request.Open("skills")
	if err != nil {
		return api.Page[api.Skill]{}, err
	}

	var entries []*Entry
	s := c.snapshot.Load()
	s.mu.RLock()
	s.entries.AscendGreaterOrEqual(&Entry{key: window.After + "\x00"}, func(entry *Entry) bool {
		wanted := entry.State != api.StateRetired || filter.State == api.StateRetired
		if wanted && !entry.Purged && caller.Sees(entry.Settings()) && filter.accepts(entry) {
			entries = append(entries, entry)
		}
		return len(entries) <= window.Limit
	})
	s.mu.RUnlock()

	return c.listed(caller, window, entries), nil
}

func (c *Catalog) listed(caller access.Caller, window page.Window, entries []*Entry) api.Page[api.Skill] {
	return page.Fill(window, func(yield func(string, api.Skill) bool) {
		for _, entry := range entries {
			described := c.Describe(caller, entry)
			described.Manifest = nil
			if !yield(entry.key, described) {
				return
			}
		}
	})
}

// Dependents pages through the skills in service that depend on one, each at its
// highest unyanked version that does.
func (c *Catalog) Dependents(caller access.Caller, id skill.ID, request page.Request) (api.Page[api.Dependent], error) {
	if _, err := c.Find(caller, id); err != nil {
		return api.Page[api.Dependent]{}, err
	}
	dependents := map[string]api.Dependent{}
	for _, entry := range c.Referrers(id) {
		if entry.State == api.StateRetired || !caller.Sees(entry.Settings()) {
			continue
		}
		for _, release := range entry.Releases {
			at := slices.IndexFunc(release.Dependencies, func(d skill.Dependency) bool { return d.ID.Key() == id.Key() })
			if at >= 0 && !release.Yanked {
				dependents[entry.key] = api.Dependent{
					Namespace: entry.Namespace, Name: entry.Name, Version: release.Version.String(),
					Range: release.Dependencies[at].Range.String(), State: entry.State,
				}
			}
		}
	}
	return page.Of(request, "dependents", dependents)
}
