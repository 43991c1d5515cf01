package locate

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"skillshub/internal/format/collection"
	"skillshub/internal/format/manifest"
	"skillshub/internal/format/skillfile"
)

type searchedFolder struct {
	files fs.FS
	label string
}

// SkippedManifests labels the valid manifests, in the folders and clones searched so far, that are not among the items.
func (f *Finder) SkippedManifests(items []*collection.Item) (labels []string) {
	for _, folder := range f.searched {
		for _, name := range dataFiles(folder.files) {
			if skillfile.IsSkill([]string{path.Base(name)}) || !collection.IsManifestFile(folder.files, name) {
				continue
			}
			content, err := fs.ReadFile(folder.files, name)
			if err != nil || slices.ContainsFunc(items, func(item *collection.Item) bool { return bytes.Equal(item.Manifest, content) }) {
				continue
			}
			if _, err := manifest.ParseIgnoringEndpoint(content); err == nil {
				labels = append(labels, collection.JoinLabel(folder.label, name))
			}
		}
	}
	return labels
}

// dataFiles lists the JSON and YAML files that are not hidden. It ignores a folder that cannot be read, which Find reports.
func dataFiles(folder fs.FS) (names []string) {
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case strings.HasPrefix(entry.Name(), ".") || collection.IsSkipped(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type().IsRegular() && slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	return names
}
