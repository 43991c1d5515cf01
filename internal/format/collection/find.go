// Package collection finds the skills in a tree of files, and names and orders them for publishing.
//
// Every folder with a SKILL.md or a skill.yaml is a package. A skill inside another is found too, and stays among the outer
// one's files. A tree with no package is the manifest.yaml, .yml or .json at its top or, without one, every manifest outside
// hidden folders.
//
// The search skips .git, node_modules and __MACOSX, and enters no folder twice. A skill that cannot be read does not hide
// the others: it is found, and gives its error when opened.
package collection

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
)

var (
	skippedFolders = []string{".git", "node_modules", "__MACOSX"}
	manifestNames  = []string{"manifest.yaml", "manifest.yml", "manifest.json"}
)

// Tree is a folder on disk, or a commit. Its paths have slashes, and "." is its top.
type Tree interface {
	// Name is the name of the top folder, which a skill there may take.
	Name() string
	// Folder returns the files under a path. It differs from fs.Sub in taking a path that is not UTF-8.
	Folder(path string) fs.FS
	// Follow returns the folder inside the tree that a link leads to, or "". An error is reported as a skill that cannot be read.
	Follow(link string) (folder string, err error)
}

// Found is a manifest or a package.
type Found struct {
	// Label says where it is. It holds no password.
	Label string
	// Manifest is set if Open is not.
	Manifest []byte
	// Open reads a package. A folder is read anew each time, so that a large
	// collection is never in memory at once.
	Open func() (*bundle.Bundle, error)
}

// Unreadable returns a package that fails to open.
func Unreadable(label string, err error) Found {
	return Found{Label: label, Open: func() (*bundle.Bundle, error) { return nil, err }}
}

// Package returns the package in one folder of a tree.
func Package(tree Tree, folder, label string) Found {
	name := path.Base(folder)
	if folder == "." {
		name = tree.Name()
	}
	return Found{Label: label, Open: func() (*bundle.Bundle, error) { return bundle.FromFS(tree.Folder(folder), name) }}
}

// JoinLabel labels a file or folder inside a target. It is not path.Join, which would break a URL's double slash.
func JoinLabel(label, name string) string {
	if label == "." {
		return name
	}
	return strings.TrimSuffix(label, "/") + "/" + name
}

// IsSkipped reports whether the search leaves out a folder of this name.
func IsSkipped(name string) bool { return slices.Contains(skippedFolders, name) }

// RepositoryName returns the name of the folder that git would clone an address into.
func RepositoryName(address string) string {
	address = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"), "/")
	if name := address[strings.LastIndexAny(address, `/:\@`)+1:]; strings.Trim(name, ".") != "" {
		return name
	}
	return "repository"
}

type link struct{ path, label string }

type search struct {
	tree    Tree
	entered map[string]bool
	links   []link
	found   []Found
}

// Find returns the skills in a tree. label is that of its top; with ".", each skill's label is its path.
func Find(tree Tree, label string) ([]Found, error) {
	s := search{tree: tree, entered: map[string]bool{}}
	s.enter(".", label)
	// Links come last, so that a skill is found under its own folder's name.
	for len(s.links) > 0 {
		next := s.links[0]
		s.links = s.links[1:]
		if folder, err := tree.Follow(next.path); err != nil {
			s.found = append(s.found, Unreadable(next.label, err))
		} else if folder != "" {
			s.enter(folder, next.label)
		}
	}
	for _, name := range manifestNames {
		if len(s.found) == 0 {
			s.addManifest(tree.Folder("."), label, name)
		}
	}
	if len(s.found) == 0 {
		return ManifestsInFolder(tree.Folder("."), label)
	}
	return s.found, nil
}

func (s *search) enter(folder, label string) {
	if s.entered[folder] {
		return
	}
	s.entered[folder] = true
	files := s.tree.Folder(folder)
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		s.found = append(s.found, Unreadable(label, err))
		return
	}
	markers := SkillFiles(entries)
	if len(markers) == 1 && s.addManifest(files, label, markers[0]) {
		markers = nil
	}
	if len(markers) > 0 {
		s.found = append(s.found, Package(s.tree, folder, label))
	}
	for _, entry := range entries {
		inner, label := path.Join(folder, entry.Name()), JoinLabel(label, entry.Name())
		switch {
		case IsSkipped(entry.Name()):
		case entry.IsDir():
			s.enter(inner, label)
		case entry.Type() == fs.ModeSymlink:
			s.links = append(s.links, link{inner, label})
		}
	}
}

// addManifest adds a file to the results if it is a manifest, and reports whether it was. Links are skipped: one in a cloned
// repository could point anywhere.
func (s *search) addManifest(folder fs.FS, label, name string) bool {
	if info, err := fs.Lstat(folder, name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxManifestBytes {
		return false
	}
	if !slices.Contains(manifestNames, name) && !IsManifestFile(folder, name) {
		return false
	}
	content, err := fs.ReadFile(folder, name)
	found := Found{Label: JoinLabel(label, name), Manifest: content}
	if err != nil {
		found = Unreadable(found.Label, err)
	}
	s.found = append(s.found, found)
	return true
}

// SkillFiles lists the files that make their folder a skill.
func SkillFiles(entries []fs.DirEntry) (names []string) {
	for _, entry := range entries {
		if !entry.IsDir() && skillfile.IsSkill([]string{entry.Name()}) {
			names = append(names, entry.Name())
		}
	}
	return names
}
