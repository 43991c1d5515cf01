package install

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

// The umask narrows these.
const (
	folderMode  = 0o755
	fileMode    = 0o644
	programMode = 0o755
)

// isGenerated is true of what Python or a file manager makes. No package holds it, and it does not count as an edit.
func isGenerated(name string) bool {
	return slices.Contains([]string{"__pycache__", ".DS_Store", "Thumbs.db"}, name) || strings.HasPrefix(name, "._")
}

// listFiles lists every file in a folder, or returns nil if the folder does not exist. Anything but a regular file is listed without a
// hash, so that it matches no package.
func listFiles(folder string) ([]api.File, error) {
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	files := []api.File{}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case isGenerated(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isGenerated(entry.Name()) || entry.IsDir():
			return nil
		}
		var file api.File
		if entry.Type().IsRegular() {
			if file, err = hashFile(path); err != nil {
				return err
			}
		}
		relative, err := filepath.Rel(folder, path)
		file.Path = filepath.ToSlash(relative)
		files = append(files, file)
		return err
	})
	return files, err
}

func hashFile(path string) (api.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return api.File{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return api.File{}, err
	}
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return api.File{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil)), Executable: info.Mode()&0o100 != 0}, err
}

// create writes a file that must not exist.
func create(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// transaction replaces folders by renaming, so that an agent never reads half a
// skill, and a failure leaves all as it was.
type transaction struct {
	scratch []string
	renames []rename
}

type rename struct{ from, to string }

// stage writes a folder's new content beside it, on the same file system. Nil content removes the folder.
func (t *transaction) stage(folder string, content *bundle.Bundle) error {
	if err := os.MkdirAll(filepath.Dir(folder), folderMode); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(folder), ".skillshub-")
	if err != nil {
		return err
	}
	t.scratch = append(t.scratch, scratch)
	if _, err := os.Lstat(folder); err == nil {
		t.renames = append(t.renames, rename{folder, filepath.Join(scratch, "old")})
	}
	if content == nil {
		return nil
	}
	fresh := filepath.Join(scratch, "new")
	t.renames = append(t.renames, rename{fresh, folder})
	for _, file := range content.Files {
		path, mode := filepath.Join(fresh, filepath.FromSlash(file.Path)), fs.FileMode(fileMode)
		if file.Executable {
			mode = programMode
		}
		if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
			return err
		}
		if err := create(path, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}

// commit does the renames and then calls record. If anything fails, it undoes them.
func (t *transaction) commit(record func() error) (err error) {
	done := 0
	for _, step := range t.renames {
		if err = os.Rename(step.from, step.to); err != nil {
			break
		}
		done++
	}
	if err == nil {
		err = record()
	}
	if err == nil {
		return nil
	}
	for _, step := range slices.Backward(t.renames[:done]) {
		if undoErr := os.Rename(step.to, step.from); undoErr != nil {
			t.scratch = nil // they may hold the only copy
			err = errors.Join(err, fmt.Errorf("put the old files back: %w", undoErr))
		}
	}
	return err
}

func (t *transaction) close() (err error) {
	for _, scratch := range t.scratch {
		err = errors.Join(err, os.RemoveAll(scratch))
	}
	return err
}
