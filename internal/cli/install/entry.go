package install

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/skillfile"
	"skillshub/internal/format/tooldef"
)

// Entry pins one skill in one folder. It says nothing of the hub, the user or the machine.
type Entry struct {
	Skill string `json:"skill"`
	// Range is what the user asked for, or "" for a skill that is only a dependency.
	Range   string `json:"range,omitempty"`
	Version string `json:"version"`
	Digest  string `json:"digest"`
	Signer  string `json:"signer,omitempty"`
	// Folder is relative to the lock file, with "/" between its parts.
	Folder       string   `json:"folder"`
	Dependencies []string `json:"dependencies,omitempty"`
}

// Dir returns the skills folder that the entry is in.
func (e Entry) Dir() string { return path.Dir(e.Folder) }

// Select returns the entries with these names, each NAMESPACE/NAME or just NAME. With
// no names, it returns those that the user asked for, which bring the others with them.
func Select(entries []Entry, names []string) (selected []Entry, err error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Range == "" }), nil
	}
	for _, name := range names {
		named := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
			return skill.Fold(name) != skill.Fold(e.Skill) && skill.Fold(name) != skill.Fold(e.id().Name) &&
				!slices.Contains(tooldef.Spellings(name), tooldef.Name(e.id()))
		})
		if len(named) == 0 {
			return nil, fmt.Errorf("%s has no %q: give NAMESPACE/NAME or NAME, or use 'skillshub install' for a new skill or range",
				LockName, name)
		}
		if other := slices.IndexFunc(named, func(e Entry) bool { return e.Skill != named[0].Skill }); other >= 0 {
			return nil, fmt.Errorf("%q could be %s or %s: give the namespace too", name, named[0].Skill, named[other].Skill)
		}
		selected = append(selected, named...)
	}
	return selected, nil
}

// Entries are checked when the lock is read, so the next three methods can ignore parse errors.

func (e Entry) id() skill.ID { return e.wanted().ID }

func (e Entry) wanted() skill.Dependency {
	wanted, _ := skill.ParseDependency(e.Skill + "@" + e.Range)
	return wanted
}

func (e Entry) needs() (needs []skill.Dependency) {
	for _, text := range e.Dependencies {
		need, _ := skill.ParseDependency(text)
		needs = append(needs, need)
	}
	return needs
}

// check validates an entry. A lock file comes with a repository, so anyone may have written it.
func (e Entry) check() error {
	for _, text := range append([]string{e.Skill + "@" + e.Range}, e.Dependencies...) {
		if _, err := skill.ParseDependency(text); err != nil {
			return err
		}
	}
	if _, err := skill.ParseVersion(e.Version); err != nil {
		return err
	}
	belowLock := filepath.IsLocal(e.Folder) && e.Folder == path.Clean(e.Folder)
	insideGit := slices.Contains(strings.Split(strings.ToLower(e.Folder), "/"), ".git")
	if !belowLock || insideGit || !slices.Contains(folderNames(e.id()), path.Base(e.Folder)) {
		return fmt.Errorf("the folder %q must be below the lock file, outside .git, and named %s", e.Folder, folderNames(e.id())[0])
	}
	return nil
}

// folderNames returns the name that agents expect, and a fallback for when another namespace's skill has taken it.
func folderNames(id skill.ID) []string {
	name := skillfile.ExportName(id.Name)
	return []string{name, id.Namespace + "--" + name}
}

func freeFolder(entries []Entry, dir string, id skill.ID) (string, error) {
	for _, name := range folderNames(id) {
		folder := path.Join(dir, name)
		if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Folder == folder }) {
			return folder, nil
		}
	}
	return "", fmt.Errorf("other skills have both folders that %s could take in %s: choose another with --dir", id, dir)
}

func dirsOf(entries []Entry) (dirs []string) {
	for _, entry := range entries {
		dirs = append(dirs, entry.Dir())
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
