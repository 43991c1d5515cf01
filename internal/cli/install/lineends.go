package install

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

// listAsPublished lists a folder like listFiles. But git may change line ends at checkout, which is no edit: a
// file that differs only in that from one in the entries' versions is listed as that one.
func (in *Installer) listAsPublished(ctx context.Context, folder string, entries ...Entry) ([]api.File, error) {
	files, err := listFiles(folder)
	if err != nil || files == nil || in.Force || slices.ContainsFunc(entries, func(e Entry) bool { return e.matches(files) }) {
		return files, err
	}
	published := map[api.File]bool{}
	for _, entry := range entries {
		// If the hub has lost a version, its files are compared exactly.
		if release, err := in.release(ctx, entry.id(), entry.Version); err == nil {
			for _, file := range release.Files {
				published[file] = true
			}
		}
	}
	for i, file := range files {
		if published[file] || file.SHA256 == "" || file.Size > bundle.MaxUnpacked {
			continue
		}
		data, err := os.ReadFile(filepath.Join(folder, filepath.FromSlash(file.Path)))
		if err != nil {
			return nil, err
		}
		for _, form := range withEachLineEnd(bundle.File{Path: file.Path, Data: data, Executable: file.Executable}) {
			if published[form] {
				files[i] = form
			}
		}
	}
	return files, nil
}

// withEachLineEnd describes a text file with LF, and with CRLF. Like git, it takes a file with a NUL to be binary.
func withEachLineEnd(file bundle.File) []api.File {
	if bytes.IndexByte(file.Data, 0) >= 0 {
		return nil
	}
	lf, crlf := file, file
	lf.Data = bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))
	crlf.Data = bytes.ReplaceAll(lf.Data, []byte("\n"), []byte("\r\n"))
	return (&bundle.Bundle{Files: []bundle.File{lf, crlf}}).Listing()
}
