package downloads

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/bundle"
)

const (
	uploadTTL = time.Hour
	// A caller may have this many of the largest packages waiting.
	waitingPackages = 4
)

// Stage keeps one file of a package that is yet to be published, and returns its hash.
func (s *Service) Stage(ctx context.Context, caller access.Caller, data []byte) (string, error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return "", err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	files, bytes, err := s.Store.UploadTotals(ctx, caller.ID, hash)
	if err != nil {
		return "", err
	}
	if files >= waitingPackages*bundle.MaxFiles || bytes+int64(len(data)) > waitingPackages*bundle.MaxUnpacked {
		return "", api.Problemf(api.CodeTooLarge, "a token may upload %d files or %d MiB one by one in an hour: wait, or use skillshub publish",
			waitingPackages*bundle.MaxFiles, waitingPackages*bundle.MaxUnpacked>>20)
	}
	return hash, s.Store.SaveUpload(ctx, caller.ID, hash, data, s.Now())
}

// Staged returns a file that the same caller staged.
func (s *Service) Staged(ctx context.Context, caller access.Caller, hash string) ([]byte, error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return nil, err
	}
	data, found, err := s.Store.Upload(ctx, caller.ID, hash)
	if err == nil && !found {
		return nil, api.Problemf(api.CodeInvalidRequest, "this token has not uploaded the file %.70q in the last hour: publish again", hash)
	}
	return data, err
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_uploads" }

// AddJobs schedules the pruning of staged files.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	postgres.Every(jobs, uploadTTL/6, pruneJob{}, func(ctx context.Context) error {
		return s.Store.PruneUploads(ctx, s.Now().Add(-uploadTTL))
	})
}
