package bundle

import (
	"io"
	"io/fs"
)

// FromFS reads the whole of fsys, and follows no link in it. The folder is a
// name, as for New. An error of fsys itself is returned as it is.
func FromFS(fsys fs.FS, folder string) (*Bundle, error) {
	var in intake
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		// A name that is not UTF-8 cannot even be looked up in an fs.FS.
		if isJunk(entry.Name()) || in.note(checkSpelling(name)) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return in.add(name, info.Mode(), func() (io.ReadCloser, error) { return fsys.Open(name) })
	})
	if err != nil {
		return nil, err
	}
	return in.finish(folder)
}
