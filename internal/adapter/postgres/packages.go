package postgres

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
)

// Package describes a packaged release, without the content of its files.
// Its JSON is stored.
type Package struct {
	Files         []api.File    `json:"files"`
	ArchiveDigest string        `json:"archive_digest"`
	Findings      []api.Finding `json:"findings"`
	Export        Export        `json:"export"`
}

// Export is a package's copy for clients that require the strict Agent Skills format.
// It is made once, so that its digest stays the same if the conversion changes.
type Export struct {
	Name          string          `json:"name"`
	Description   string          `json:"description"`
	Frontmatter   json.RawMessage `json:"frontmatter"`
	Files         []api.File      `json:"files"`
	ArchiveDigest string          `json:"archive_digest"`
}

// Packages returns the packages with these digests, of the skills in these rows.
func (r Reader) Packages(ctx context.Context, rows []int64, digests []string) (map[string]*Package, error) {
	found, err := r.q.Packages(ctx, rows, digests)
	packages := make(map[string]*Package, len(found))
	for _, row := range found {
		packages[row.Digest] = new(Package)
		if err := json.Unmarshal(row.Package, packages[row.Digest]); err != nil {
			return nil, err
		}
	}
	return packages, err
}

// Bundle returns files of a package, with their content.
func (r Reader) Bundle(ctx context.Context, files []api.File) (*bundle.Bundle, error) {
	found, err := r.q.Blobs(ctx, each(files, func(file api.File) string { return file.SHA256 }))
	if err != nil {
		return nil, err
	}
	blobs := make(map[string][]byte, len(found))
	for _, blob := range found {
		blobs[blob.Sha256] = blob.Content
	}
	filled := &bundle.Bundle{Files: make([]bundle.File, len(files))}
	for i, file := range files {
		data, found := blobs[file.SHA256]
		if !found {
			return nil, api.Problemf(api.CodeNotFound, "the package was purged")
		}
		filled.Files[i] = bundle.File{Path: file.Path, Data: data, Executable: file.Executable}
	}
	return filled, nil
}

// FileLoader returns a function that loads a release's files, or nil if its kind has none.
func (r Reader) FileLoader(s *skill.Skill, release *skill.Release) func(context.Context) (*bundle.Bundle, error) {
	if !s.Kind.Packaged() {
		return nil
	}
	return func(ctx context.Context) (*bundle.Bundle, error) {
		content, err := r.Content(ctx, s, release)
		if err != nil {
			return nil, err
		}
		return r.Bundle(ctx, content.Package.Files)
	}
}

// SaveBlobs stores file contents by hash. They are kept until every skill that holds them is purged.
func (t *Tx) SaveBlobs(ctx context.Context, holder *skill.Skill, blobs map[string][]byte) error {
	if err := t.q.AdvisoryShare(ctx, int64(lockBlobs)); err != nil {
		return err
	}
	hashes := slices.Sorted(maps.Keys(blobs))
	known, err := t.q.KnownBlobs(ctx, hashes)
	if err != nil {
		return err
	}
	missing := maps.Clone(blobs)
	for _, hash := range known {
		delete(missing, hash)
	}
	fresh := slices.Sorted(maps.Keys(missing))
	if err := t.q.CreateBlobs(ctx, fresh, each(fresh, func(hash string) []byte { return orEmpty(blobs[hash]) })); err != nil {
		return err
	}
	return t.q.HoldBlobs(ctx, hashes, holder.Row)
}

func (t *Tx) purgeBlobs(ctx context.Context, holder *skill.Skill) error {
	if err := t.Lock(ctx, lockBlobs); err != nil {
		return err
	}
	hashes, err := t.q.LetGoOfBlobs(ctx, holder.Row)
	if err != nil {
		return err
	}
	return t.q.DeleteUnheldBlobs(ctx, hashes)
}

// UploadTotals returns the count and size of a caller's pending uploads, not counting one file.
func (r Reader) UploadTotals(ctx context.Context, caller, except string) (files, bytes int64, err error) {
	totals, err := r.q.UploadTotals(ctx, caller, except)
	return totals.Files, totals.Bytes, err
}

// SaveUpload keeps a caller's file until it is pruned.
func (s *Store) SaveUpload(ctx context.Context, caller, hash string, content []byte, now time.Time) error {
	return s.q.SaveUpload(ctx, db.SaveUploadParams{Caller: caller, Sha256: hash, Content: orEmpty(content), At: now})
}

// Upload returns a caller's file, if it is there.
func (r Reader) Upload(ctx context.Context, caller, hash string) (content []byte, found bool, err error) {
	rows, err := r.q.Upload(ctx, caller, hash)
	if len(rows) == 0 {
		return nil, false, err
	}
	return rows[0], true, nil
}
