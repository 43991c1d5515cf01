package runner

import (
	"container/list"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"skillshub/api"
	"skillshub/internal/format/bundle"
)

const (
	cachePrefix = "skillshub-scripts-"
	// blockBytes is the least that a file or folder takes on a disk.
	blockBytes = 4096
)

// cache keeps packages on disk, and evicts the least recently used that no call is using. Each process has its own folder, so files
// that a crash left half written are never run.
type cache struct {
	dir      string
	lock     *flock.Flock
	maxBytes int64

	mu       sync.Mutex
	used     int64
	byDigest map[string]*cached
	idle     list.List
}

type cached struct {
	digest, folder string
	size           int64
	users          int
	// idle is its place in the list while nobody holds it.
	idle *list.Element
}

func openCache(parent string, maxBytes int64) (*cache, error) {
	if parent == "" {
		parent = os.TempDir()
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, 0o755); err != nil { //nolint:gosec // a sandbox's user must pass through
		return nil, err
	}
	removeAbandoned(parent)
	dir, err := os.MkdirTemp(parent, cachePrefix)
	if err != nil {
		return nil, err
	}
	// The lock file is renamed to "lock" only once it is held, so that removeAbandoned never mistakes a new folder for an abandoned
	// one.
	c := &cache{dir: dir, lock: flock.New(filepath.Join(dir, "new")), maxBytes: maxBytes, byDigest: map[string]*cached{}}
	err = errors.Join(c.lock.Lock(), os.Rename(c.lock.Path(), filepath.Join(dir, "lock")), os.Chmod(dir, 0o711)) //nolint:gosec // as above
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

// removeAbandoned clears up after runners that were killed.
func removeAbandoned(parent string) {
	locks, _ := fs.Glob(os.DirFS(parent), cachePrefix+"*/lock")
	for _, name := range locks {
		lock := flock.New(filepath.Join(parent, name), flock.SetFlag(os.O_RDONLY))
		if free, _ := lock.TryLock(); free {
			_ = os.RemoveAll(filepath.Dir(lock.Path()))
			_ = lock.Close()
		}
	}
}

func (c *cache) close() error { return errors.Join(os.RemoveAll(c.dir), c.lock.Close()) }

func (c *cache) size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

// get returns a nil release if the package is not here.
func (c *cache) get(digest string) (folder string, release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.byDigest[digest]
	if entry == nil {
		return "", nil
	}
	return entry.folder, c.hold(entry)
}

// put is like get, but first writes the package if it is not here.
func (c *cache) put(digest string, files *bundle.Bundle) (folder string, release func(), err error) {
	if folder, release = c.get(digest); release != nil {
		return folder, release, nil
	}
	entry := &cached{digest: digest, size: diskSize(files)}
	if err := c.reserve(entry); err != nil {
		return "", nil, err
	}
	err = write(entry.folder, files)

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.discard(entry)
		return "", nil, notStarted(api.CauseUnable,
			"it cannot store the script's files (%v); check the disk of its --cache-dir", errors.Unwrap(err))
	}
	if first := c.byDigest[digest]; first != nil {
		c.discard(entry)
		entry = first
	}
	c.byDigest[digest] = entry
	return entry.folder, c.hold(entry), nil
}

// reserve makes room for an entry, and gives it a folder.
func (c *cache) reserve(entry *cached) error {
	if entry.size > c.maxBytes {
		return notStarted(api.CauseUnable, "the script takes %d bytes on disk, and the cache holds %d; raise the runner's --cache-size",
			entry.size, c.maxBytes)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.used+entry.size > c.maxBytes {
		if c.idle.Len() == 0 {
			return notStarted(api.CauseBusy, "its cache is full of scripts in use; try again shortly, or raise the runner's --cache-size")
		}
		oldest := c.idle.Remove(c.idle.Front()).(*cached)
		delete(c.byDigest, oldest.digest)
		c.discard(oldest)
	}
	c.used += entry.size
	// Other users can enter c.dir but not list it, so a random name keeps the package private.
	entry.folder = filepath.Join(c.dir, rand.Text())
	return nil
}

// hold and discard need c.mu.
func (c *cache) hold(entry *cached) (release func()) {
	if entry.users++; entry.idle != nil {
		c.idle.Remove(entry.idle)
		entry.idle = nil
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if entry.users--; entry.users == 0 {
			entry.idle = c.idle.PushBack(entry)
		}
	}
}

func (c *cache) discard(entry *cached) {
	_ = os.RemoveAll(entry.folder) // close removes what this cannot
	c.used -= entry.size
}

func diskSize(files *bundle.Bundle) (size int64) {
	folders := map[string]bool{".": true}
	for _, file := range files.Files {
		size += (int64(len(file.Data))/blockBytes + 1) * blockBytes
		for dir := path.Dir(file.Path); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return size + int64(len(folders))*blockBytes
}

// write trusts a bundle's paths, which cannot leave the folder. It sets every mode explicitly, because the sandbox's user must be able
// to read the files whatever the umask.
func write(folder string, files *bundle.Bundle) error {
	modes := map[string]fs.FileMode{".": 0o755}
	for _, file := range files.Files {
		name := filepath.Join(folder, file.Path)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, file.Data, 0o600); err != nil {
			return err
		}
		if modes[file.Path] = 0o444; file.Executable {
			modes[file.Path] = 0o555
		}
		for dir := path.Dir(file.Path); modes[dir] == 0; dir = path.Dir(dir) {
			modes[dir] = 0o755
		}
	}
	for name, mode := range modes {
		if err := os.Chmod(filepath.Join(folder, name), mode); err != nil {
			return err
		}
	}
	return nil
}
