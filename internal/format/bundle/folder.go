package bundle

import (
	"io"
	"io/fs"
)

// FromFS reads all of fsys without following links. folder is only a name, as
// for New. An error from fsys is returned unchanged.
func FromFS(fsys fs.FS, folder string) (*Bundle, error) {
	var b builder
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		// A name that is not UTF-8 cannot even be looked up in an fs.FS.
		if isJunk(entry.Name()) || b.record(checkCharacters(name)) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return b.add(name, info.Mode(), func() (io.ReadCloser, error) { return fsys.Open(name) })
	})
	if err != nil {
		return nil, err
	}
	return b.finish(folder)
}
