package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Condition says how a folder compares with its lock entry.
type Condition string

// The conditions.
const (
	Intact  Condition = "intact"
	Edited  Condition = "edited"
	Missing Condition = "missing"
)

// Listed is a locked skill, and the condition of its folder.
type Listed struct {
	Entry
	Files Condition `json:"files"`
}

// List compares folders with their entries. It asks the hub only about one that differs, in case a checkout changed it.
func (in *Installer) List(ctx context.Context, entries []Entry) ([]Listed, error) {
	listed := make([]Listed, len(entries))
	for i, entry := range entries {
		files, err := in.listAsPublished(ctx, in.Lock.path(entry.Folder), entry)
		switch {
		case err != nil:
			return nil, err
		case files == nil:
			listed[i] = Listed{entry, Missing}
		case entry.matches(files):
			listed[i] = Listed{entry, Intact}
		default:
			listed[i] = Listed{entry, Edited}
		}
	}
	return listed, nil
}

// Removal returns the named entries, and the dependencies that only they need. It fails if a skill that stays needs a named one.
func (l *Lock) Removal(named []Entry) ([]Entry, error) {
	staying := l.withDependencies(slices.DeleteFunc(slices.Clone(l.Entries), func(e Entry) bool { return e.Range == "" || e.in(named) }))
	for _, entry := range staying {
		for _, need := range entry.needs() {
			if needed := l.find(entry.Dir(), need.ID); needed != nil && needed.in(named) {
				return nil, fmt.Errorf("%s needs %s: remove both, or neither", entry.Skill, needed.Skill)
			}
		}
	}
	return slices.DeleteFunc(l.withDependencies(named), func(e Entry) bool { return e.in(staying) }), nil
}

func (l *Lock) withDependencies(entries []Entry) (all []Entry) {
	for queue := slices.Clone(entries); len(queue) > 0; queue = queue[1:] {
		entry := queue[0]
		if entry.in(all) {
			continue
		}
		all = append(all, entry)
		for _, need := range entry.needs() {
			if needed := l.find(entry.Dir(), need.ID); needed != nil {
				queue = append(queue, *needed)
			}
		}
	}
	return all
}

func (e Entry) in(entries []Entry) bool {
	return slices.ContainsFunc(entries, func(other Entry) bool { return other.Folder == e.Folder })
}

// Remove deletes the entries and their folders: all of them, or none. An edited folder needs Force.
func (in *Installer) Remove(ctx context.Context, entries []Entry) (changes []Change, err error) {
	listed, err := in.List(ctx, entries)
	if err != nil {
		return nil, err
	}
	var work transaction
	defer func() { err = errors.Join(err, work.close()) }()
	for _, one := range listed {
		folder := in.Lock.path(one.Folder)
		if one.Files == Edited && !in.Force {
			return nil, fmt.Errorf("%s has local edits, so nothing was removed: copy them elsewhere, and pass --force", folder)
		}
		if one.Files != Missing {
			if err := work.stage(folder, nil); err != nil {
				return nil, err
			}
		}
		changes = append(changes, Change{Action: Removed, Skill: one.Skill, Version: one.Version, Digest: one.Digest, Folder: folder})
	}
	staying := slices.DeleteFunc(slices.Clone(in.Lock.Entries), func(e Entry) bool { return e.in(entries) })
	return changes, work.commit(func() error { return in.Lock.save(staying) })
}
