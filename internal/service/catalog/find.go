package catalog

import (
	"context"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
)

// Visible returns a skill that the caller may see, or nil.
func (c *Catalog) Visible(caller access.Caller, id skill.ID) *Entry {
	if entry := c.Entry(id); entry != nil && entry.VisibleTo(caller) {
		return entry
	}
	return nil
}

// Find is Visible with a NOT_FOUND error. A hidden skill and a missing one give the same error.
func (c *Catalog) Find(caller access.Caller, id skill.ID) (*Entry, error) {
	if entry := c.Visible(caller, id); entry != nil {
		return entry, nil
	}
	if set := caller.Toolset(); set != "" {
		return nil, api.Problemf(api.CodeNotFound,
			"there is no skill %.140q in the toolset %s: check the name, or ask %s", id.String(), set, c.ToolsetOwner(caller))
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
	problem.Reason, problem.Successor = entry.Reason, c.LiveSuccessor(caller, entry)
	if problem.Successor != "" {
		problem.Detail += ": use " + problem.Successor
	}
	return nil, problem
}

// LiveSuccessor returns the name of the skill that replaces entry, or "" if there is none in service that the caller
// may see. It goes on past a successor that has been retired in its turn.
func (c *Catalog) LiveSuccessor(caller access.Caller, entry *Entry) string {
	id, err := skill.ParseID(entry.Successor)
	if err != nil {
		return ""
	}
	last := c.Visible(caller, c.Successor(caller, skill.Dependency{ID: id}).ID)
	if last == nil || last.State == api.StateRetired || last.Row == entry.Row {
		return ""
	}
	return last.String()
}

// Successor follows a reference from a retired skill to the one that replaced it,
// at that one's current version.
func (c *Catalog) Successor(caller access.Caller, wanted skill.Dependency) skill.Dependency {
	const maxRenames = 5
	for range maxRenames {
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

// FindUnpurged is Find for a skill whose versions must still exist.
func (c *Catalog) FindUnpurged(caller access.Caller, id skill.ID) (*Entry, error) {
	entry, err := c.Find(caller, id)
	if err == nil && entry.Purged {
		return nil, api.Problemf(api.CodeNotFound, "%s was purged", entry.ID)
	}
	return entry, err
}

// FindRelease returns one exact version of a skill that the caller may see.
func (c *Catalog) FindRelease(caller access.Caller, id skill.ID, version string) (*Entry, *skill.Release, error) {
	entry, err := c.FindUnpurged(caller, id)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := skill.ParseVersion(version)
	if err != nil {
		return nil, nil, api.Problemf(api.CodeNotFound, "%v", err)
	}
	release := entry.Release(parsed)
	if release == nil {
		return nil, nil, api.Problemf(api.CodeNotFound, "%s has no version %s: its /versions lists them", entry.ID, version)
	}
	return entry, release, nil
}

// FindReadable is FindRelease for a caller who will read the version's content. A held version may
// contain a secret, so only the namespace's publishers can read it.
func (c *Catalog) FindReadable(caller access.Caller, id skill.ID, version string) (*Entry, *skill.Release, error) {
	entry, release, err := c.FindRelease(caller, id, version)
	if err == nil && release.Hold == skill.Held && !caller.Can(api.ScopePublish, entry.Namespace) {
		return nil, nil, errHeld(entry, release)
	}
	return entry, release, err
}

func errHeld(entry *Entry, release *skill.Release) error {
	return api.Problemf(api.CodeVersionHeld,
		"%s@%s is held, since its scan found something severe or its source asks for review: "+
			"use another version, or ask an admin to release it", entry.ID, release.Version)
}

// Select returns the release that a range picks from a skill that is not retired.
func (c *Catalog) Select(caller access.Caller, id skill.ID, wanted skill.Range) (*Entry, *skill.Release, error) {
	entry, err := c.FindInService(caller, id)
	if err != nil {
		return nil, nil, err
	}
	release := entry.SelectFor(caller, wanted)
	if release == nil {
		if allowed := caller.Ranges(entry.key); len(allowed) > 0 {
			return nil, nil, api.Problemf(api.CodeNoMatchingVersion, "no version matches %s within the toolset's range, %s: %s",
				skill.Dependency{ID: entry.ID, Range: wanted}, allowed[0], entry.VersionHint())
		}
		if exact := wanted.Exact(); exact != nil && entry.Release(exact) != nil {
			return nil, nil, errHeld(entry, entry.Release(exact))
		}
		asked := skill.Dependency{ID: entry.ID, Range: wanted}
		return nil, nil, api.Problemf(api.CodeNoMatchingVersion, "no version matches %s: %s", asked, entry.VersionHint())
	}
	return entry, release, nil
}

// Named returns the skills of one name in the namespaces that the caller sees, in
// order. It costs one look-up a namespace, however many skills there are.
func (c *Catalog) Named(caller access.Caller, name string) (entries []*Entry) {
	s, suffix, probe := c.snapshot.Load(), "/"+skill.Fold(name), &Entry{}
	s.mu.RLock()
	defer s.mu.RUnlock()
	for namespace := range s.namespaces {
		probe.key = namespace + suffix
		if entry, found := s.entries.Get(probe); found && entry.VisibleTo(caller) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return strings.Compare(a.key, b.key) })
	return entries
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

// Administered checks that the caller is an admin of a namespace that exists, and returns its name
// as stored. It syncs the snapshot first.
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

// SelectWithHooks returns what Select does, with the hooks of the same moment,
// so that a call never mixes the skills and hooks of two versions of a plugin.
func (c *Catalog) SelectWithHooks(caller access.Caller, wanted skill.Dependency) (*Entry, *skill.Release, *hookrule.Set, error) {
	s := c.snapshot.Load()
	s.switching.RLock()
	defer s.switching.RUnlock()
	entry, release, err := c.Select(caller, wanted.ID, wanted.Range)
	return entry, release, s.hooks.Load(), err
}

// OwnerOf returns "its owner" for a message, with the namespace's contact if it has one.
func OwnerOf(namespace *api.Namespace) string {
	if namespace.Contact == "" {
		return "its owner"
	}
	return "its owner (" + namespace.Contact + ")"
}
