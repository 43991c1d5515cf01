package vectors

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/search/embedding"
)

const (
	embedBatch = 64
	// jobPeriod is the longest that one job works. Jobs are unique only within one
	// period, so a job that died with its replica blocks the next for no longer than that.
	jobPeriod = 30 * time.Second
)

// embedJob has a queue for each model, worked only by the replicas that have it.
type embedJob struct {
	Queue string `json:"queue"`
}

func (embedJob) Kind() string { return "embed" }

func (j embedJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: j.Queue, MaxAttempts: 1, UniqueOpts: river.UniqueOpts{
		ByArgs: true, ByPeriod: jobPeriod,
		ByState: []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled},
	}}
}

func (s *Service) job() embedJob {
	sum := sha256.Sum256([]byte(s.Embedder.ID()))
	return embedJob{Queue: fmt.Sprintf("embed_%x", sum[:8])}
}

// AddJobs lets this replica compute vectors.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	jobs.AddQueue(s.job().Queue, 1)
	river.AddWorker(jobs.Workers, river.WorkFunc(s.work))
}

func (s *Service) work(ctx context.Context, job *river.Job[embedJob]) error {
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	// The next period's job may start on another replica, and must not overlap with this one.
	ends := job.ScheduledAt.Truncate(jobPeriod).Add(jobPeriod)
	for keys := range slices.Chunk(s.backlog.Keys(), embedBatch) {
		if err := s.embed(ctx, keys); err != nil {
			s.Logger.WarnContext(ctx, "skills were not embedded; trying again shortly", "error", err)
			// No other job is queued while this one runs, so waiting here delays the retry.
			select {
			case <-ctx.Done():
			case <-time.After(retryDelay):
			}
			return err
		}
		if time.Now().After(ends) {
			break
		}
	}
	return s.load(ctx)
}

func (s *Service) embed(ctx context.Context, keys []string) error {
	_, missing, err := s.stored(ctx, keys)
	if err != nil || len(missing) == 0 {
		s.backlog.Recheck(keys)
		return err
	}
	bounded, cancel := context.WithTimeout(ctx, 4*jobPeriod)
	defer cancel()
	computed, err := s.Embedder.Embed(bounded, missing, embedding.Passage)
	if err != nil {
		return err
	}
	vectors := map[string][]float32{}
	for i, passage := range missing {
		vectors[passage] = computed[i]
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return tx.SaveVectors(ctx, s.Embedder.ID(), vectors, keys)
	})
}
