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

// step makes a folder hold a release.
type step struct {
	entry   Entry
	release *Release
	// pinned is what the release is held against, or nil for a new skill.
	pinned *Entry
}

// demand is a range that a skill must be in, and who says so.
type demand struct {
	skill.Range
	by string
}

func (d demand) allows(version string) bool {
	parsed, err := skill.ParseVersion(version)
	return err == nil && d.Allows(parsed)
}

func allowed(demands []demand, version string) bool {
	return !slices.ContainsFunc(demands, func(d demand) bool { return !d.allows(version) })
}

// plan chooses one version of each skill for one skills folder.
type plan struct {
	*Installer
	dir     string
	upgrade bool
	// These are by skill.ID.Key.
	asked   map[string]request
	demands map[string][]demand
	chosen  map[string]*Release

	steps     []step
	orphans   []Entry
	endpoints []Change
}

func (in *Installer) plan(ctx context.Context, dir string, requests []request, upgrade bool) (*plan, error) {
	p := &plan{
		Installer: in, dir: dir, upgrade: upgrade,
		asked: map[string]request{}, demands: map[string][]demand{}, chosen: map[string]*Release{},
	}
	for _, one := range requests {
		p.asked[one.ID.Key()] = one
	}
	for _, one := range requests {
		if err := p.choose(ctx, one.ID, demand{one.Range, "you"}); err != nil {
			return nil, err
		}
		if release := p.chosen[one.ID.Key()]; one.direct && !release.Kind.Packaged() {
			return nil, fmt.Errorf("it is an endpoint, which has no files to install: call it with 'skillshub invoke %s'", release.ID)
		}
	}
	return p, p.settle()
}

// choose picks a version of a skill, and of all that it needs. A skill is picked
// again if a later demand rules its version out; that ends, since demands only grow.
func (p *plan) choose(ctx context.Context, id skill.ID, wanted demand) error {
	key := id.Key()
	if slices.ContainsFunc(p.demands[key], func(d demand) bool { return d.String() == wanted.String() }) {
		return nil
	}
	p.demands[key] = append(p.demands[key], wanted)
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
		return nil // what an endpoint needs is its own business
	}
	for _, text := range release.Dependencies {
		need, err := skill.ParseDependency(text)
		if err == nil {
			err = p.choose(ctx, need.ID, demand{need.Range, release.String()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pick prefers a version that the rest of the lock can live with too.
func (p *plan) pick(ctx context.Context, id skill.ID) (string, error) {
	demands, locked := p.demands[id.Key()], p.Lock.find(p.dir, id)
	all := slices.Clone(demands)
	for _, entry := range p.Lock.Entries {
		_, moving := p.asked[entry.id().Key()]
		if entry.Dir() == p.dir && !moving && p.chosen[entry.id().Key()] == nil {
			all = append(all, entry.demandsOn(id)...)
		}
	}
	if _, asked := p.asked[id.Key()]; locked != nil && !asked && !p.upgrade && allowed(all, locked.Version) {
		return locked.Version, nil
	}
	var candidates []string
	for i, wanted := range all {
		resolved, err := p.Hub.Resolve(ctx, id.Namespace, id.Name, wanted.String())
		switch {
		case err != nil && i < len(demands):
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
	// What stands in the way may yet move. If it does not, settle names it.
	return candidates[max(0, slices.IndexFunc(candidates, func(version string) bool { return allowed(demands, version) }))], nil
}

func (e Entry) demandsOn(id skill.ID) (demands []demand) {
	if e.Range != "" && e.id().Key() == id.Key() {
		demands = append(demands, demand{e.wanted().Range, "you"})
	}
	for _, need := range e.needs() {
		if need.ID.Key() == id.Key() {
			demands = append(demands, demand{need.Range, e.Skill + "@" + e.Version})
		}
	}
	return demands
}
