package install

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
)

// apply carries out all the steps or none. With keepEdits, an edited folder whose version does not change is left alone, and is not an
// error.
func (in *Installer) apply(ctx context.Context, steps []step, orphans []Entry, keepEdits bool) (changes []Change, err error) {
	var work transaction
	defer func() { err = errors.Join(err, work.close()) }()
	entries := slices.Clone(in.Lock.Entries)
	drop := func(folder string) {
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Folder == folder })
	}
	for _, s := range steps {
		s.entry.Digest, s.entry.Signer = s.release.Digest, s.release.Signer
		change, err := in.prepare(ctx, &work, s, keepEdits)
		if err != nil {
			return nil, err
		}
		drop(s.entry.Folder)
		entries, changes = append(entries, s.entry), append(changes, change)
	}
	for _, orphan := range orphans {
		folder := in.Lock.path(orphan.Folder)
		change := Change{Action: Removed, Skill: orphan.Skill, Version: orphan.Version, Digest: orphan.Digest, Folder: folder}
		switch files, err := in.listAsPublished(ctx, folder, orphan); {
		case err != nil || (files != nil && !orphan.matches(files)):
			change.Warnings = []string{"its folder is edited, so it was taken out of the lock and left in place"}
		case files != nil:
			if err := work.stage(folder, nil); err != nil {
				return nil, err
			}
		}
		drop(orphan.Folder)
		changes = append(changes, change)
	}
	return changes, work.commit(func() error { return in.Lock.save(entries) })
}

// prepare checks a step, and stages its files if the folder does not have them.
func (in *Installer) prepare(ctx context.Context, work *transaction, s step, keepEdits bool) (Change, error) {
	entry, release := s.entry, s.release
	change := Change{
		Action: Installed, Skill: entry.Skill, Version: entry.Version, Digest: entry.Digest, Signer: entry.Signer,
		Folder: in.Lock.path(entry.Folder), Findings: release.Findings,
	}
	if err := errors.Join(entry.check(), in.checkTrust(release, s.pinned)); err != nil {
		return change, err
	}
	locked := in.Lock.find(entry.Dir(), release.ID)
	expected := []Entry{entry}
	if locked != nil && locked.Version != entry.Version {
		// The locked version is first, or one that only adds an executable bit would seem to be there already.
		change.Previous, expected = locked.Version, []Entry{*locked, entry}
	}
	if release.Yanked {
		change.Warnings = append(change.Warnings, "this version is yanked")
	}
	if notice := in.notice(ctx, release.ID); notice != "" {
		change.Warnings = append(change.Warnings, notice)
	}
	if name := skillfile.ExportName(release.ID.Name); locked == nil && path.Base(entry.Folder) != name {
		change.Warnings = append(change.Warnings,
			"another namespace's skill has the folder "+name+"; an agent may show only one of the two")
	}
	files, err := in.listAsPublished(ctx, change.Folder, expected...)
	switch {
	case err != nil:
		return change, err
	case files == nil:
	case entry.matches(files):
		if change.Action = Unchanged; change.Previous != "" {
			change.Action = Replaced
		}
		return change, nil
	case in.Force || (locked != nil && in.unedited(ctx, *locked, files)):
		change.Action = Replaced
	case locked == nil:
		return change, fmt.Errorf("%s is there already, and skillshub did not install it: move it away, or pass --force to replace it",
			change.Folder)
	case keepEdits && change.Previous == "":
		change.Action = Unchanged
		change.Warnings = append(change.Warnings, "it has local edits, which are kept")
		return change, nil
	default:
		return change, fmt.Errorf("%s has local edits%s: copy them elsewhere, and pass --force to replace it",
			change.Folder, in.edits(ctx, *locked, files))
	}
	content, err := release.Download(ctx, in.Hub)
	if err != nil {
		return change, err
	}
	return change, work.stage(change.Folder, content)
}

// matches reports whether these are exactly the files of the entry's version.
func (e Entry) matches(files []api.File) bool {
	return bundle.Digest(bundle.Document(e.id(), e.Version, files)) == e.Digest
}

// unedited reports whether the files are those of any version of the skill. After a git pull, the lock can name one version while the
// folder still holds another.
func (in *Installer) unedited(ctx context.Context, locked Entry, files []api.File) bool {
	if locked.matches(files) {
		return true
	}
	id := locked.id()
	for version, err := range in.Hub.Versions(ctx, id.Namespace, id.Name) {
		locked.Version, locked.Digest = version.Version, version.Digest
		if err == nil && locked.matches(files) {
			return true
		}
	}
	return false
}

// edits names the first files that differ from the locked version's, if the hub still lists them.
func (in *Installer) edits(ctx context.Context, locked Entry, files []api.File) string {
	const shown = 5
	release, err := in.release(ctx, locked.id(), locked.Version)
	if err != nil {
		return ""
	}
	copies := map[api.File]int{}
	for _, file := range slices.Concat(in.undoCheckout(ctx, in.Lock.path(locked.Folder), files, release), release.Files) {
		copies[file]++
	}
	var names []string
	for file, count := range copies {
		if count == 1 {
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	return " (" + strings.Join(names, ", ") + ")"
}
