package install

import (
	"context"
	"fmt"
	"slices"

	"skillshub/internal/domain/skill"
)

// request asks for a skill. A direct one is the user's own, and the lock records its range.
type request struct {
	skill.Dependency
	direct bool
}

// step installs one release in one folder.
type step struct {
	entry   Entry
	release *Release
	// pinned is the lock entry that the release is checked against, or nil for a new skill.
	pinned *Entry
}

// constraint is a range that a skill must be in, and who requires it.
type constraint struct {
	skill.Range
	by string
}

func (d constraint) allows(version string) bool {
	parsed, err := skill.ParseVersion(version)
	return err == nil && d.Allows(parsed)
}

func allowed(constraints []constraint, version string) bool {
	return !slices.ContainsFunc(constraints, func(d constraint) bool { return !d.allows(version) })
}

// plan chooses one version of each skill for one skills folder.
type plan struct {
	*Installer
	dir     string
	upgrade bool
	// These are by skill.ID.Key.
	asked       map[string]request
	constraints map[string][]constraint
	chosen      map[string]*Release

	steps     []step
	orphans   []Entry
	endpoints []Change
}

func (in *Installer) plan(ctx context.Context, dir string, requests []request, upgrade bool) (*plan, error) {
	p := &plan{
		Installer: in, dir: dir, upgrade: upgrade,
		asked: map[string]request{}, constraints: map[string][]constraint{}, chosen: map[string]*Release{},
	}
	for _, one := range requests {
		p.asked[one.ID.Key()] = one
	}
	for _, one := range requests {
		if err := p.choose(ctx, one.ID, constraint{one.Range, "you"}); err != nil {
			return nil, err
		}
		if release := p.chosen[one.ID.Key()]; one.direct && !release.Kind.Packaged() {
			return nil, fmt.Errorf("it is not a package, so it has no files to install: call it with 'skillshub invoke %s'", release.ID)
		}
	}
	return p, p.buildSteps()
}

// choose picks a version of a skill and of its dependencies. A skill is picked again if a later constraint rules its version out. That
// terminates, because constraints are only ever added.
func (p *plan) choose(ctx context.Context, id skill.ID, wanted constraint) error {
	key := id.Key()
	if slices.ContainsFunc(p.constraints[key], func(d constraint) bool { return d.String() == wanted.String() }) {
		return nil
	}
	p.constraints[key] = append(p.constraints[key], wanted)
	if before := p.chosen[key]; before != nil && (wanted.allows(before.Version.Version) || !before.Kind.Packaged()) {
		return nil
	}
	version, err := p.pick(ctx, id)
	if err != nil {
		return err
	}
	release, err := p.release(ctx, id, version)
	if err != nil {
		return err
	}
	if p.chosen[key] = release; !release.Kind.Packaged() {
		return nil // an endpoint's dependencies are called through the hub, not installed
	}
	for _, text := range release.Dependencies {
		need, err := skill.ParseDependency(text)
		if err == nil {
			err = p.choose(ctx, need.ID, constraint{need.Range, release.String()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pick prefers a version that also satisfies the skills already in the lock.
func (p *plan) pick(ctx context.Context, id skill.ID) (string, error) {
	constraints, locked := p.constraints[id.Key()], p.Lock.find(p.dir, id)
	all := slices.Clone(constraints)
	for _, entry := range p.Lock.Entries {
		_, moving := p.asked[entry.id().Key()]
		if entry.Dir() == p.dir && !moving && p.chosen[entry.id().Key()] == nil {
			all = append(all, entry.constraintsOn(id)...)
		}
	}
	if _, asked := p.asked[id.Key()]; locked != nil && !asked && !p.upgrade && allowed(all, locked.Version) {
		return locked.Version, nil
	}
	var candidates []string
	for i, wanted := range all {
		resolved, err := p.Hub.Resolve(ctx, id.Namespace, id.Name, wanted.String())
		switch {
		case err != nil && i < len(constraints):
			return "", err
		case err != nil:
		case allowed(all, resolved.Version):
			return resolved.Version, nil
		default:
			candidates = append(candidates, resolved.Version)
		}
	}
	if locked != nil && allowed(all, locked.Version) {
		return locked.Version, nil
	}
	// The skill that conflicts may still be updated. If it is not, buildSteps reports the conflict.
	return candidates[max(0, slices.IndexFunc(candidates, func(version string) bool { return allowed(constraints, version) }))], nil
}

func (e Entry) constraintsOn(id skill.ID) (constraints []constraint) {
	if e.Range != "" && e.id().Key() == id.Key() {
		constraints = append(constraints, constraint{e.wanted().Range, "you"})
	}
	for _, need := range e.needs() {
		if need.ID.Key() == id.Key() {
			constraints = append(constraints, constraint{need.Range, e.Skill + "@" + e.Version})
		}
	}
	return constraints
}
