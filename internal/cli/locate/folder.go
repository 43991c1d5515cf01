package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
)

var (
	skippedFolders = []string{".git", "node_modules", "__MACOSX"}
	manifestNames  = []string{"manifest.yaml", "manifest.yml", "manifest.json"}
)

// realPath returns the absolute path with links resolved.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func folderPackage(folder, label string) Found {
	return Found{Label: label, Open: func() (*bundle.Bundle, error) {
		return bundle.FromFS(os.DirFS(folder), filepath.Base(folder))
	}}
}

// joinLabel labels a file or folder inside a target. It is not path.Join, which would break a URL's double slash.
func joinLabel(label, name string) string {
	if label == "." {
		return name
	}
	return strings.TrimSuffix(label, "/") + "/" + name
}

type link struct{ path, label string }

type search struct {
	root    string
	entered map[string]bool
	links   []link
	found   []Found
}

func inFolder(folder, label string) ([]Found, error) {
	root, err := realPath(folder)
	if err != nil {
		return nil, err
	}
	s := search{root: root, entered: map[string]bool{}}
	s.enter(root, label)
	// Links come last, so that a skill is found under its own folder's name.
	for len(s.links) > 0 {
		next := s.links[0]
		s.links = s.links[1:]
		s.follow(next)
	}
	for _, name := range manifestNames {
		if len(s.found) == 0 {
			s.addManifest(root, label, name)
		}
	}
	if len(s.found) == 0 {
		return manifestsInFolder(os.DirFS(root), label)
	}
	return s.found, nil
}

func (s *search) enter(folder, label string) {
	if s.entered[folder] {
		return
	}
	s.entered[folder] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		s.found = append(s.found, unreadable(label, err))
		return
	}
	markers := skillFiles(entries)
	if len(markers) == 1 && s.addManifest(folder, label, markers[0]) {
		markers = nil
	}
	if len(markers) > 0 {
		s.found = append(s.found, folderPackage(folder, label))
	}
	for _, entry := range entries {
		path, label := filepath.Join(folder, entry.Name()), joinLabel(label, entry.Name())
		switch {
		case slices.Contains(skippedFolders, entry.Name()):
		case entry.IsDir():
			s.enter(path, label)
		case entry.Type() == fs.ModeSymlink:
			s.links = append(s.links, link{path, label})
		}
	}
}

// addManifest adds a file to the results if it is a manifest, and reports whether it was. Links are skipped: one in a cloned
// repository could point anywhere.
func (s *search) addManifest(folder, label, name string) bool {
	path := filepath.Join(folder, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestBytes {
		return false
	}
	if !slices.Contains(manifestNames, name) && !isManifestFile(path) {
		return false
	}
	content, err := os.ReadFile(path)
	found := Found{Label: joinLabel(label, name), Manifest: content}
	if err != nil {
		found = unreadable(found.Label, err)
	}
	s.found = append(s.found, found)
	return true
}

func (s *search) follow(l link) {
	target, err := filepath.EvalSymlinks(l.path)
	if err != nil {
		return
	}
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		return
	}
	if relative, err := filepath.Rel(s.root, target); err == nil && filepath.IsLocal(relative) {
		s.enter(target, l.label)
		return
	}
	if entries, _ := os.ReadDir(target); len(skillFiles(entries)) > 0 {
		s.found = append(s.found, unreadable(l.label,
			errors.New("links to a skill outside the folder that you gave, so it is not followed: name it on the command line to publish it")))
	}
}

// skillFiles lists the files that make their folder a skill.
func skillFiles(entries []fs.DirEntry) (names []string) {
	for _, entry := range entries {
		if !entry.IsDir() && skillfile.IsSkill([]string{entry.Name()}) {
			names = append(names, entry.Name())
		}
	}
	return names
}
