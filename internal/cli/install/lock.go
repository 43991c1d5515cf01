package install

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
)

// LockName is the lock file's name.
const LockName = "skillshub.lock"

const lockFormat = 1

// Lock is a lock file, which other processes wait for until it is closed.
type Lock struct {
	Root    string  `json:"-"`
	Format  int     `json:"lock_version"`
	Entries []Entry `json:"skills"`

	fileLock *flock.Flock
}

// OpenLock opens the lock file in root, which need not have one yet.
func OpenLock(ctx context.Context, root string) (*Lock, error) {
	if err := os.MkdirAll(root, folderMode); err != nil {
		return nil, err
	}
	// The flock is on the folder, because save replaces the file.
	fileLock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	if _, err := fileLock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("wait for other installs in %s: %w", root, err)
	}
	entries, err := ReadLock(root)
	if err != nil {
		return nil, errors.Join(err, fileLock.Close())
	}
	return &Lock{Root: root, Format: lockFormat, Entries: entries, fileLock: fileLock}, nil
}

// ReadLock returns the entries of the lock file in root, or none if there is no file.
func ReadLock(root string) ([]Entry, error) {
	file := filepath.Join(root, LockName)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var lock Lock
	if content, err = jsonyaml.JSON(content); err == nil {
		err = json.Unmarshal(content, &lock)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: mend any merge conflict in it, or restore it (%s)", file, err.Error())
	}
	if lock.Format != lockFormat {
		return nil, fmt.Errorf("%s has lock_version %d, and this skillshub reads %d: upgrade it", file, lock.Format, lockFormat)
	}
	seen := map[string]bool{}
	for _, entry := range lock.Entries {
		if err := entry.check(); err != nil {
			return nil, fmt.Errorf("%s: mend the entry of %q: %w", file, entry.Skill, err)
		}
		key := entry.Dir() + "\n" + entry.id().Key()
		if seen[entry.Folder] || seen[key] {
			return nil, fmt.Errorf("%s names %s or its folder %s twice: delete one of the entries", file, entry.Skill, entry.Folder)
		}
		seen[entry.Folder], seen[key] = true, true
	}
	return lock.Entries, nil
}

// Close releases the lock for other processes.
func (l *Lock) Close() error { return l.fileLock.Close() }

func (l *Lock) find(dir string, id skill.ID) *Entry {
	for _, entry := range l.Entries {
		if skill.Fold(entry.Skill) == skill.Fold(id.String()) && entry.Dir() == dir {
			return &entry
		}
	}
	return nil
}

func (l *Lock) path(folder string) string { return filepath.Join(l.Root, filepath.FromSlash(folder)) }

// save replaces the file in one step, and only if it would change.
func (l *Lock) save(entries []Entry) error {
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Folder, b.Folder) })
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false) // ranges hold < and >
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(Lock{Format: lockFormat, Entries: entries}); err != nil {
		return err
	}
	file := l.path(LockName)
	if old, _ := os.ReadFile(file); !bytes.Equal(old, content.Bytes()) {
		draft := l.path("." + LockName + ".new")
		_ = os.Remove(draft) // left by a crash
		if err := create(draft, content.Bytes(), fileMode); err != nil {
			return err
		}
		if err := os.Rename(draft, file); err != nil {
			return errors.Join(err, os.Remove(draft))
		}
	}
	l.Entries = entries
	return nil
}
