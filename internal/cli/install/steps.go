package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skillshub/internal/domain/skill"
)

// buildSteps turns the chosen versions into steps, dependencies first. It fails if two ranges conflict.
func (p *plan) buildSteps() error {
	var kept []Entry
	seen := map[string]bool{}
	var keep func(id skill.ID)
	keep = func(id skill.ID) {
		if seen[id.Key()] {
			return
		}
		seen[id.Key()] = true
		if entry := p.entry(id); entry != nil {
			for _, need := range entry.needs() {
				keep(need.ID)
			}
			kept = append(kept, *entry)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.asked)) {
		if p.asked[key].direct {
			keep(p.asked[key].ID)
		}
	}
	for _, entry := range p.Lock.Entries {
		if entry.Dir() == p.dir && entry.Range != "" {
			keep(entry.id())
		}
	}
	for _, entry := range p.Lock.Entries {
		if entry.Dir() == p.dir && !seen[entry.id().Key()] {
			p.orphans = append(p.orphans, entry)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.chosen)) {
		if release := p.chosen[key]; seen[key] && !release.Kind.Packaged() {
			noted := Change{Action: Noted, Skill: release.ID.String(), Version: release.Version.Version, Digest: release.Digest}
			p.endpoints = append(p.endpoints, noted)
		}
	}
	return p.assignFolders(kept)
}

// entry returns the lock entry that a skill will have, or nil if it will have none.
func (p *plan) entry(id skill.ID) *Entry {
	release, locked := p.chosen[id.Key()], p.Lock.find(p.dir, id)
	if release == nil {
		return locked
	}
	if !release.Kind.Packaged() {
		return nil
	}
	entry := Entry{Skill: release.ID.String(), Version: release.Version.Version, Dependencies: release.Dependencies}
	if locked != nil {
		entry.Range, entry.Folder = locked.Range, locked.Folder
	}
	if asked := p.asked[id.Key()]; asked.direct {
		entry.Range = cmp.Or(asked.Range.String(), "latest")
	}
	return &entry
}

func (p *plan) assignFolders(kept []Entry) (err error) {
	taken := slices.Clone(p.Lock.Entries)
	for _, entry := range kept {
		id := entry.id()
		release := p.chosen[id.Key()]
		if release == nil {
			continue
		}
		if err := p.checkConflict(entry, kept); err != nil {
			return err
		}
		if entry.Folder == "" {
			if entry.Folder, err = freeFolder(taken, p.dir, id); err != nil {
				return err
			}
			taken = append(taken, entry)
		}
		p.steps = append(p.steps, step{entry, release, p.Lock.find(p.dir, id)})
	}
	return nil
}

func (p *plan) checkConflict(entry Entry, kept []Entry) error {
	id := entry.id()
	constraints := slices.DeleteFunc(slices.Clone(p.constraints[id.Key()]), func(d constraint) bool { return d.by != "you" })
	for _, other := range kept {
		constraints = append(constraints, other.constraintsOn(id)...)
	}
	if allowed(constraints, entry.Version) {
		return nil
	}
	var ranges []string
	for _, wanted := range constraints {
		if wanted.String() != "" {
			ranges = append(ranges, wanted.String()+" by "+wanted.by)
		}
	}
	slices.Sort(ranges)
	return fmt.Errorf("a folder holds one version of %s, which is wanted at %s: change a range, or install one of them elsewhere with --dir",
		id, strings.Join(slices.Compact(ranges), " and at "))
}
