package usage

import (
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
)

// Affected returns what relies on a skill or, unless release is nil, on that release. The owner's right to change
// the skill must have been checked.
func (s *Service) Affected(ctx context.Context, owner access.Caller, entry *catalog.Entry, release *skill.Release) (*api.Affected, error) {
	r := reliance{catalog: s.Catalog, owner: owner, entry: entry, release: release, Affected: &api.Affected{
		Dependents: []string{}, Schedules: []string{}, Bindings: []string{}, Toolsets: []string{}, Hooks: []string{}, Hidden: map[string]int{},
	}}
	var version string
	if release != nil {
		version = release.Version.String()
	}
	var err error
	if r.Callers, r.Truncated, err = s.callers(ctx, entry.Skill, version); err != nil {
		return nil, err
	}
	schedules, err := s.Store.SchedulesCalling(ctx, entry.ID)
	if err != nil {
		return nil, err
	}
	for _, schedule := range schedules {
		if wanted, err := skill.ParseDependency(schedule.Skill); err == nil && r.reaches(wanted) {
			r.add(&r.Schedules, "schedules", schedule.Name, owner.ID == schedule.Creator || owner.Can(api.ScopeAdmin, entry.Namespace))
		}
	}
	r.addDependents()
	r.addSettings()
	for _, names := range [][]string{r.Dependents, r.Bindings, r.Toolsets, r.Hooks} {
		slices.Sort(names)
	}
	return r.Affected, nil
}

// reliance collects what relies on an entry, or on one release of it.
type reliance struct {
	*api.Affected
	catalog *catalog.Catalog
	owner   access.Caller
	entry   *catalog.Entry
	release *skill.Release
}

func (r reliance) add(list *[]string, listName, name string, visible bool) {
	if visible {
		*list = append(*list, name)
	} else {
		r.Hidden[listName]++
	}
}

// picks reports whether a range gets what is being changed.
func (r reliance) picks(wanted skill.Range) bool {
	picked := r.entry.Select(wanted)
	return r.release == nil || picked != nil && picked.Digest == r.release.Digest
}

func (r reliance) reaches(wanted skill.Dependency) bool {
	return wanted.ID.Key() == r.entry.Key() && r.picks(wanted.Range)
}

// leadsHere is reaches for a reference that follows a retired skill to its successor.
func (r reliance) leadsHere(wanted skill.Dependency) bool {
	return r.reaches(wanted) || r.reaches(r.catalog.Successor(access.System("owner"), wanted))
}

func (r reliance) addDependents() {
	users := map[string]*catalog.Entry{}
	for _, user := range r.catalog.Referrers(r.entry.ID) {
		for _, release := range user.Releases {
			if !release.Yanked && slices.ContainsFunc(release.Dependencies, r.reaches) {
				users[user.Key()] = user
			}
		}
	}
	for _, user := range r.catalog.FallingBackOn(r.entry.ID) {
		if r.release == nil || r.fallsBackOnRelease(user) {
			users[user.Key()] = user
		}
	}
	if r.release == nil {
		for _, user := range r.catalog.Entries(func(e *catalog.Entry) bool { return e.Successor != "" && skill.Fold(e.Successor) == r.entry.Key() }) {
			users[user.Key()] = user
		}
	}
	for _, user := range users {
		if user.State != api.StateRetired && user.Row != r.entry.Row {
			r.add(&r.Dependents, "dependents", user.String(), user.VisibleTo(r.owner))
		}
	}
}

func (r reliance) fallsBackOnRelease(user *catalog.Entry) bool {
	spec, _ := manifest.Load(user.Manifest) // the catalog has loaded it
	return slices.ContainsFunc(spec.Fallback, func(step api.FallbackStep) bool {
		if step.Capability != "" {
			provided := func(capability string) bool { return skill.Fold(capability) == skill.Fold(step.Capability) }
			return slices.ContainsFunc(r.entry.Capabilities, provided) && r.picks(skill.Range{})
		}
		wanted, err := skill.ParseDependency(step.Skill)
		return err == nil && r.leadsHere(wanted)
	})
}

func (r reliance) addSettings() {
	for capability, bound := range r.catalog.Settings().Bindings {
		if r.leadsHere(bound) {
			r.Bindings = append(r.Bindings, capability)
		}
	}
	for _, set := range r.catalog.Toolsets() {
		if set.Holds(r.entry.Key()) && r.picks(set.Named[r.entry.Key()].Range) {
			r.add(&r.Toolsets, "toolsets", set.String(), r.catalog.SeesToolset(r.owner, set))
		}
	}
	for _, hook := range r.catalog.Hooks().Stored {
		if wanted, err := skill.ParseDependency(hook.Action.Skill); err == nil && r.reaches(wanted) {
			r.add(&r.Hooks, "hooks", hook.Name, r.owner.Has(api.ScopeAdmin) && r.owner.Namespaces.Cover(hook.Namespaces...))
		}
	}
}
