package registry

import (
	"fmt"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// A public skill cannot depend on a private one. This file has a check for each
// change that could break that rule. Each check runs under the graph lock.

const maxPrivacyFaults = 100

// checkPrivacy checks a publish. A dependency that the caller cannot see is refused elsewhere, as if it were missing.
func (s *Service) checkPrivacy(sub *submission, namespace *api.Namespace) (faults []api.Fault) {
	for i, dependency := range sub.Needs {
		needed := s.Catalog.Visible(sub.caller, dependency.ID)
		if needed != nil && namespace.Visibility == api.Public && needed.Settings().Visibility == api.Private {
			faults = append(faults, api.Faultf(fmt.Sprintf("/skill/dependencies/%d", i), "private",
				"%s is private, and a public skill cannot depend on it: publish into a private namespace, or make that one public", needed.ID))
		}
	}
	return faults
}

// checkStillPublic checks a restore or an unyank: a dependency may have become private in the meantime.
func (s *Service) checkStillPublic(caller access.Caller, of *skill.Skill, releases ...*skill.Release) error {
	if s.Catalog.Namespace(of.Namespace).Visibility != api.Public || of.State == api.StateRetired {
		return nil
	}
	return api.Refuse(api.CodeDependencyUnresolved, s.privateNeeds(caller, "", of, releases)...)
}

// checkVisibility checks a change of a namespace's visibility. namespace already has the new value.
func (s *Service) checkVisibility(caller access.Caller, namespace *api.Namespace) error {
	var faults []api.Fault
	for _, entry := range s.Catalog.EntriesIn(namespace.Name) {
		if namespace.Visibility == api.Public {
			faults = append(faults, s.privateNeeds(caller, "/visibility", entry.Skill, entry.Releases)...)
			continue
		}
		for _, user := range s.Catalog.Referrers(entry.ID) {
			if user.Namespace != namespace.Name && user.Settings().Visibility == api.Public && user.State != api.StateRetired {
				faults = append(faults, api.Faultf("/visibility", "public_dependent",
					"the public %s depends on %s: retire it, yank those versions, or make it private first", user.ID, entry.ID))
			}
		}
	}
	return api.Refuse(api.CodeConflict, faults[:min(len(faults), maxPrivacyFaults)]...)
}

// privateNeeds finds the unyanked releases that depend on a private skill of
// another namespace. It names that skill only to a caller who may see it.
func (s *Service) privateNeeds(caller access.Caller, pointer string, of *skill.Skill, releases []*skill.Release) (faults []api.Fault) {
	for _, release := range releases {
		for _, dependency := range release.Dependencies {
			needed := s.Catalog.Entry(dependency.ID)
			if release.Yanked || needed == nil || needed.Namespace == of.Namespace || needed.Settings().Visibility == api.Public {
				continue
			}
			name := "a skill that is not public"
			if caller.Sees(needed.Settings()) {
				name = "the private " + needed.String()
			}
			faults = append(faults, api.Faultf(pointer, "private_dependency",
				"%s@%s depends on %s, which a public skill cannot: have that version yanked, or its dependency made public", of.ID, release.Version, name))
		}
	}
	return faults
}

// privateTiers warns of the fallback steps that would show a private name in a public manifest. Unlike a dependency,
// such a step is allowed, since the callers who cannot see it skip it.
func (s *Service) privateTiers(sub *submission) (warnings []api.Fault) {
	own := s.Catalog.Namespace(sub.Namespace)
	if own == nil {
		own = s.newNamespace(sub.Namespace)
	}
	for i, step := range sub.Fallback {
		wanted, err := skill.ParseDependency(step.Skill)
		if err != nil || own.Visibility != api.Public {
			continue
		}
		if other := s.Catalog.Namespace(wanted.ID.Namespace); other != nil && other.Visibility == api.Private && sub.caller.Sees(other) {
			warnings = append(warnings, api.Faultf(fmt.Sprintf("/skill/fallback/%d", i), "private_tier",
				"%s is private, but anyone can read its name in this public manifest: if the name is a secret, fall back to a capability", wanted.ID))
		}
	}
	return warnings
}
