package locate

import (
	"bytes"
	"io/fs"
	"path"
	"slices"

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
		// Find has reported a folder that cannot be read.
		candidates, _ := collection.ManifestsInFolder(folder.files, ".")
		for _, found := range candidates {
			name := found.Label
			isItem := func(item *collection.Item) bool { return bytes.Equal(item.Manifest, found.Manifest) }
			if skillfile.IsSkill([]string{path.Base(name)}) || slices.ContainsFunc(items, isItem) ||
				!collection.IsManifestFile(folder.files, name) {
				continue
			}
			if _, err := manifest.ParseIgnoringEndpoint(found.Manifest); err == nil {
				labels = append(labels, collection.JoinLabel(folder.label, name))
			}
		}
	}
	return labels
}
