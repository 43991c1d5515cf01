package collection

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

// MaxManifestBytes is well above a manifest's limit, which the parser names.
const MaxManifestBytes = 4 << 20

// skillKey finds the start of a manifest's "skill" object in YAML or JSON.
var skillKey = regexp.MustCompile(`(?m)^skill:\s*$|"skill"\s*:\s*\{`)

// IsManifestFile reports whether a file named skill.yaml is an endpoint's manifest, and not a script's.
func IsManifestFile(folder fs.FS, name string) bool {
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxManifestBytes {
		return false
	}
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		return false
	}
	compact, err := jsonyaml.JSONOrYAML(content)
	spec := jsonyaml.ValueOf(compact).Get("skill")
	return err == nil && spec.IsObject() && !spec.Get("entry").Exists()
}

// meantAsManifest is true of a manifest with a syntax error too, which must be reported and not passed over.
func meantAsManifest(content []byte) bool {
	compact, err := jsonyaml.JSONOrYAML(content)
	if err != nil {
		return skillKey.Match(content)
	}
	return jsonyaml.ValueOf(compact).Get("skill").IsObject()
}

// mayBeManifest judges a file by its path and size.
func mayBeManifest(name string, size int64) bool {
	isData := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
	return isData && size <= MaxManifestBytes && !slices.ContainsFunc(strings.Split(name, "/"), isHidden)
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || IsSkipped(name)
}

// ManifestsInFolder returns the manifests among a folder's files. It follows no links: one in a cloned repository could point anywhere.
func ManifestsInFolder(folder fs.FS, label string) (found []Found, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && isHidden(entry.Name()) {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || !mayBeManifest(name, info.Size()) {
			return err
		}
		if content, err := fs.ReadFile(folder, name); err != nil {
			found = append(found, Unreadable(JoinLabel(label, name), err))
		} else if meantAsManifest(content) {
			found = append(found, Found{Label: JoinLabel(label, name), Manifest: content})
		}
		return nil
	})
	return found, err
}

// ManifestsInArchive returns the manifests among an archive's files.
func ManifestsInArchive(archive *bundle.Bundle, label string) (found []Found) {
	for _, file := range archive.Files {
		if mayBeManifest(file.Path, int64(len(file.Data))) && meantAsManifest(file.Data) {
			found = append(found, Found{Label: JoinLabel(label, file.Path), Manifest: file.Data})
		}
	}
	return found
}
