package browse

import (
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

// Zombies pages through the zombies that the caller could restore, by name.
func (s *Service) Zombies(caller access.Caller, request page.Request) (api.Page[api.Skill], error) {
	return s.owned(caller, request, "zombies", func(entry *catalog.Entry) bool { return entry.State == api.StateZombie })
}

// Rollouts pages through the skills with a canary that the caller could promote, by name.
func (s *Service) Rollouts(caller access.Caller, request page.Request) (api.Page[api.Skill], error) {
	return s.owned(caller, request, "rollouts", func(entry *catalog.Entry) bool {
		return entry.Rollout != nil && entry.Canary() != nil && entry.State != api.StateRetired
	})
}

// owned reads only the namespaces where the caller may publish, and stops when the page is full.
func (s *Service) owned(
	caller access.Caller, request page.Request, list string, wanted func(*catalog.Entry) bool,
) (api.Page[api.Skill], error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return api.Page[api.Skill]{}, err
	}
	window, err := request.Open(list)
	if err != nil {
		return api.Page[api.Skill]{}, err
	}
	var prefixes []string
	for key, namespace := range s.Catalog.Namespaces() {
		if caller.Can(api.ScopePublish, namespace.Name) {
			prefixes = append(prefixes, key+"/")
		}
	}
	slices.Sort(prefixes)

	var entries []*catalog.Entry
	listed := func(entry *catalog.Entry) bool { return !entry.Purged && wanted(entry) }
	for _, prefix := range prefixes {
		entries = append(entries, s.Catalog.Scan(prefix, window.After, window.Limit+1-len(entries), listed)...)
	}
	return s.pageOf(caller, window, entries), nil
}

// Holds pages through the unyanked versions that are held, and that this admin may release.
func (s *Service) Holds(caller access.Caller, request page.Request) (api.Page[api.Version], error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Page[api.Version]{}, err
	}
	holds := map[string]api.Version{}
	inService := func(entry *catalog.Entry) bool { return entry.State != api.StateRetired }
	for _, entry := range s.Catalog.Entries(inService) {
		for _, release := range entry.Releases {
			if release.Hold == skill.Held && !release.Yanked && caller.Can(api.ScopeAdmin, entry.Namespace) {
				holds[entry.Key()+"@"+release.Version.String()] = s.describeRelease(caller, entry, release)
			}
		}
	}
	return page.Of(request, "holds", holds)
}
