// Package huggingface fetches a model's files into the cache that Hugging Face's clients share.
//
// The cache is asked first, so a model that was fetched once needs no network and stays at its
// revision. All of a model's files come from one commit. A file appears only when it is whole
// and matches the hub's checksum. Processes that share a cache take turns, and fetch it once.
package huggingface

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

var (
	namePattern   = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// IsName reports whether name has the form of a model's name on the hub.
func IsName(name string) bool { return namePattern.MatchString(name) }

// Repository is one model on the hub. It is for one goroutine.
type Repository struct {
	settings Settings
	name     string
	dir      string
	commit   string // empty until the cache or the hub has named one
}

// NewRepository takes a name that IsName accepts.
func NewRepository(settings Settings, name string) *Repository {
	dir := filepath.Join(settings.CacheDir, "models--"+strings.ReplaceAll(name, "/", "--"))
	return &Repository{settings: settings, name: name, dir: dir}
}

// File returns the path of a file of the model, and fetches it if need be.
// The error is fs.ErrNotExist if the hub has no such file.
func (r *Repository) File(ctx context.Context, file string) (string, error) {
	if !fs.ValidPath(file) {
		return "", fmt.Errorf("%q is not a path inside a model", file)
	}
	if r.cached(file) {
		return r.path(file), nil
	}
	if r.settings.Offline {
		return "", fmt.Errorf("%s is not in %s; unset HF_HUB_OFFLINE to download it", file, r.dir)
	}
	if err := os.MkdirAll(r.dir, folderMode); err != nil {
		return "", fmt.Errorf("%w; set HF_HOME to a folder that can be written", err)
	}
	lock := flock.New(filepath.Join(r.dir, ".lock"), flock.SetPermissions(fileMode))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", fmt.Errorf("lock %s: %w", r.dir, err)
	}
	defer lock.Close()
	if !r.cached(file) {
		if err := r.download(ctx, file); err != nil {
			return "", fmt.Errorf("download %s: %w", file, err)
		}
	}
	return r.path(file), nil
}

// The umask decides who else may use the cache, as it does for other clients.
const folderMode, fileMode = 0o777, 0o666

func (r *Repository) cached(file string) bool {
	if r.commit == "" {
		// A reference that is missing or damaged is written anew by the next download.
		ref, _ := os.ReadFile(r.refPath())
		r.commit = commitPattern.FindString(strings.TrimSpace(string(ref)))
	}
	_, err := os.Stat(r.path(file))
	return r.commit != "" && err == nil
}

func (r *Repository) pin(commit string) error {
	if !commitPattern.MatchString(commit) {
		return fmt.Errorf("%s named no commit; check that HF_ENDPOINT is a Hugging Face hub", r.name)
	}
	r.commit = commit
	if err := os.MkdirAll(filepath.Dir(r.refPath()), folderMode); err != nil {
		return err
	}
	return os.WriteFile(r.refPath(), []byte(commit), fileMode)
}

func (r *Repository) refPath() string { return filepath.Join(r.dir, "refs", "main") }

func (r *Repository) path(file string) string {
	return filepath.Join(r.dir, "snapshots", r.commit, filepath.FromSlash(file))
}
