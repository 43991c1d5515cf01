package install

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"skillshub/internal/domain/skill"
)

// place names a skill within one skills folder.
type place struct{ dir, skill string }

func placeOf(dir string, id skill.ID) place { return place{dir, id.Key()} }

// Restore installs entries exactly as they are pinned. If dir is not "", they go there.
func (in *Installer) Restore(ctx context.Context, entries []Entry, dir string) (report Report) {
	pinned := map[place]Entry{}
	var asked, needed []place
	for _, entry := range entries {
		entry.Folder = path.Join(cmp.Or(dir, entry.Dir()), path.Base(entry.Folder))
		at := placeOf(entry.Dir(), entry.id())
		// Two agents' folders may be moving into one.
		if _, twice := pinned[at]; twice {
			continue
		}
		if pinned[at] = entry; entry.Range != "" {
			asked = append(asked, at)
		} else {
			needed = append(needed, at)
		}
	}
	tried := map[place]bool{}
	for _, at := range slices.Concat(asked, needed) {
		if pinned[at].Range == "" && tried[at] {
			continue
		}
		group := withDependencies(pinned, at, map[place]bool{})
		for _, entry := range group {
			tried[placeOf(at.dir, entry.id())] = true
		}
		changes, err := in.restore(ctx, group)
		report.add(pinned[at].Skill+"@"+pinned[at].Version, changes, err)
	}
	return report
}

// withDependencies returns an entry, preceded by all that it depends on. An endpoint has no entry.
func withDependencies(pinned map[place]Entry, at place, seen map[place]bool) (group []Entry) {
	entry, found := pinned[at]
	if !found || seen[at] {
		return nil
	}
	seen[at] = true
	for _, need := range entry.needs() {
		group = append(group, withDependencies(pinned, placeOf(at.dir, need.ID), seen)...)
	}
	return append(group, entry)
}

// restore installs all the entries or none.
func (in *Installer) restore(ctx context.Context, group []Entry) ([]Change, error) {
	var steps []step
	taken := slices.Clone(in.Lock.Entries)
	for _, entry := range group {
		release, err := in.release(ctx, entry.id(), entry.Version)
		if err != nil {
			return nil, err
		}
		if !release.Kind.Packaged() {
			return nil, fmt.Errorf("on this hub %s is not a package, though %s pins it as one: check --url", entry.Skill, LockName)
		}
		next := entry
		if locked := in.Lock.find(entry.Dir(), entry.id()); locked != nil {
			next.Folder = locked.Folder
		} else if next.Folder, err = freeFolder(taken, entry.Dir(), entry.id()); err != nil {
			return nil, err
		}
		taken, steps = append(taken, next), append(steps, step{entry: next, release: release, pinned: &entry})
	}
	return in.apply(ctx, steps, nil, false)
}
