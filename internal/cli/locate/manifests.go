package locate

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

// skillKey finds the start of a manifest's "skill" object in YAML or JSON.
var skillKey = regexp.MustCompile(`(?m)^skill:\s*$|"skill"\s*:\s*\{`)

// isManifestFile reports whether a file named skill.yaml is an endpoint's manifest, and not a script's.
func isManifestFile(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxManifestBytes {
		return false
	}
	content, err := os.ReadFile(name)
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
	return isData && size <= maxManifestBytes && !slices.ContainsFunc(strings.Split(name, "/"), isHidden)
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(skippedFolders, name)
}

// manifestsInFolder follows no links: one in a cloned repository could point anywhere.
func manifestsInFolder(folder fs.FS, label string) (found []Found, err error) {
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
			found = append(found, unreadable(joinLabel(label, name), err))
		} else if meantAsManifest(content) {
			found = append(found, Found{Label: joinLabel(label, name), Manifest: content})
		}
		return nil
	})
	return found, err
}

func manifestsInArchive(archive *bundle.Bundle, label string) (found []Found) {
	for _, file := range archive.Files {
		if mayBeManifest(file.Path, int64(len(file.Data))) && meantAsManifest(file.Data) {
			found = append(found, Found{Label: joinLabel(label, file.Path), Manifest: file.Data})
		}
	}
	return found
}
