package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"skillshub/internal/format/collection"
)

// diskTree is a folder, by its absolute path with links resolved.
type diskTree string

func openFolder(path string) (diskTree, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	return diskTree(resolved), err
}

func (f *Finder) inFolder(folder, label string) ([]Found, error) {
	tree, err := openFolder(folder)
	if err != nil {
		return nil, err
	}
	f.searched = append(f.searched, searchedFolder{tree.Folder("."), label})
	return collection.Find(tree, label)
}

func (t diskTree) Name() string { return filepath.Base(string(t)) }

func (t diskTree) Folder(path string) fs.FS { return os.DirFS(filepath.Join(string(t), path)) }

func (t diskTree) Follow(link string) (string, error) {
	target, ok := linkedFolder(filepath.Join(string(t), link))
	if !ok {
		return "", nil
	}
	if relative, err := filepath.Rel(string(t), target); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative), nil
	}
	if entries, _ := os.ReadDir(target); len(collection.SkillFiles(entries)) > 0 {
		return "", errors.New("links to a skill outside the folder that you gave, so it is not followed: name it on the command line to publish it")
	}
	return "", nil
}

func linkedFolder(link string) (target string, ok bool) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return "", false
	}
	info, err := os.Stat(target)
	return target, err == nil && info.IsDir()
}
