// Package browse describes skills, versions and their history to a caller, in the API's types.
// It shows only what that caller may see.
package browse

import (
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

// Service answers reads of skills. Only a version's content and a skill's history need the database.
type Service struct {
	Catalog *catalog.Catalog
	Store   *postgres.Store
	Policy  health.Policy
	// KeptBy lists what keeps a zombie from being retired.
	KeptBy func(access.Caller, *skill.Skill) []api.Keeper
}

// Get returns a skill at its current version.
func (s *Service) Get(caller access.Caller, id skill.ID) (api.Skill, error) {
	entry, err := s.Catalog.FindInService(caller, id)
	if err != nil {
		return api.Skill{}, err
	}
	return s.Describe(caller, entry), nil
}

// Describe returns an entry as the caller sees it.
func (s *Service) Describe(caller access.Caller, entry *catalog.Entry) api.Skill {
	described := api.Skill{
		Namespace: entry.Namespace, Name: entry.Name, Title: entry.Title, Description: entry.Description,
		Kind: entry.Kind, Level: 1, State: entry.State, StateReason: entry.Reason, Successor: s.Catalog.LiveSuccessor(caller, entry),
		Pinned: entry.Pinned, KeptBy: s.KeptBy(caller, entry.Skill), Health: entry.Health, Source: entry.Source,
		Contact: entry.Settings().Contact,
	}
	if !entry.DeprecatedAt.IsZero() {
		described.DeprecatedAt = new(entry.DeprecatedAt.UTC())
	}
	if len(described.KeptBy) == 0 {
		described.RetireAt = s.Policy.RetireAt(entry.Life)
	}
	if current := entry.Current; current != nil {
		described.Version, described.Level = current.Version.String(), current.Level
		described.Endpoint, described.Digest = s.Endpoint(caller, entry, current), current.Digest
		described.Manifest = s.RedactManifest(caller, entry, current, entry.Manifest)
		described.Signature = entry.Signature(current)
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
func (s *Service) List(caller access.Caller, filter catalog.Filter, request page.Request) (api.Page[api.Skill], error) {
	if err := api.Refuse(api.CodeMalformed, filter.Check()...); err != nil {
		return api.Page[api.Skill]{}, err
	}
	window, err := request.Open("skills")
	if err != nil {
		return api.Page[api.Skill]{}, err
	}

	matcher := filter.Matcher()
	entries := s.Catalog.Scan("", window.After, window.Limit+1, func(entry *catalog.Entry) bool {
		wanted := entry.State != api.StateRetired || filter.State == api.StateRetired
		return wanted && !entry.Purged && entry.VisibleTo(caller) && matcher.Accepts(entry)
	})
	return s.pageOf(caller, window, entries), nil
}

func (s *Service) pageOf(caller access.Caller, window page.Window, entries []*catalog.Entry) api.Page[api.Skill] {
	return page.Fill(window, func(yield func(string, api.Skill) bool) {
		for _, entry := range entries {
			described := s.Describe(caller, entry)
			described.Manifest = nil
			if !yield(entry.Key(), described) {
				return
			}
		}
	})
}

// Dependents pages through the unretired skills that depend on one, each at its
// highest unyanked version that does.
func (s *Service) Dependents(caller access.Caller, id skill.ID, request page.Request) (api.Page[api.Dependent], error) {
	if _, err := s.Catalog.Find(caller, id); err != nil {
		return api.Page[api.Dependent]{}, err
	}
	dependents := map[string]api.Dependent{}
	for _, entry := range s.Catalog.Referrers(id) {
		if entry.State == api.StateRetired || !entry.VisibleTo(caller) {
			continue
		}
		for _, release := range entry.Releases {
			at := slices.IndexFunc(release.Dependencies, func(d skill.Dependency) bool { return d.ID.Key() == id.Key() })
			if at >= 0 && !release.Yanked {
				dependents[entry.Key()] = api.Dependent{
					Namespace: entry.Namespace, Name: entry.Name, Version: release.Version.String(),
					Range: release.Dependencies[at].Range.String(), State: entry.State,
				}
			}
		}
	}
	return page.Of(request, "dependents", dependents)
}
