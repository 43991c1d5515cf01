package install

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

// listAsPublished lists a folder like listFiles. But if it is a checkout of an entry's version, it lists that version's files.
// Where several fit, the first entry is taken.
func (in *Installer) listAsPublished(ctx context.Context, folder string, entries ...Entry) ([]api.File, error) {
	files, err := listFiles(folder)
	if err != nil || files == nil || in.Force || slices.ContainsFunc(entries, func(e Entry) bool { return e.matches(files) }) {
		return files, err
	}
	for _, entry := range entries {
		// If the hub has lost a version, its files are compared exactly.
		if release, err := in.release(ctx, entry.id(), entry.Version); err == nil {
			if listed := in.undoCheckout(ctx, folder, files, release); entry.matches(listed) {
				return listed, nil
			}
		}
	}
	return files, nil
}

// undoCheckout lists files without what git and Windows do to them, which is no edit: other line ends, a lost
// executable bit, and an added desktop.ini.
func (in *Installer) undoCheckout(ctx context.Context, folder string, files []api.File, release *Release) (listed []api.File) {
	published := map[string]api.File{}
	for _, file := range release.Files {
		published[file.Path] = file
	}
	for _, file := range files {
		original, known := published[file.Path]
		// Unlike the generated files, a desktop.ini may be part of a package.
		if !known && strings.EqualFold(path.Base(file.Path), "desktop.ini") {
			continue
		}
		mayMatch := known && file.SHA256 != "" && file.Size <= bundle.MaxUnpacked && (original.Executable || !file.Executable)
		if mayMatch && (file.SHA256 == original.SHA256 || in.sameText(ctx, folder, original, release)) {
			file = original
		}
		listed = append(listed, file)
	}
	return listed
}

// sameText reports whether the folder's copy of a file differs only in line ends. Like git, it takes a file with a NUL to be binary.
func (in *Installer) sameText(ctx context.Context, folder string, original api.File, release *Release) bool {
	data, err := os.ReadFile(filepath.Join(folder, filepath.FromSlash(original.Path)))
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return false
	}
	isOriginal := func(data []byte) bool { return bundle.Digest(data) == "sha256:"+original.SHA256 }
	lf := withLF(data)
	crlf := bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n"))
	if mayBeMixed := int64(len(lf)) < original.Size && original.Size < int64(len(crlf)); !mayBeMixed {
		return isOriginal(lf) || isOriginal(crlf)
	}
	// Only the original tells which of its lines had which end.
	mixed, err := in.Hub.File(ctx, release.ID.Namespace, release.ID.Name, release.Version.Version, original.Path)
	return err == nil && isOriginal(mixed) && bytes.Equal(withLF(mixed), lf)
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
