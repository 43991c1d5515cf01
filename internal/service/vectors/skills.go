package vectors

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/catalog"
)

const (
	// embedBatch skills are saved together, and passageBatch of their passages are embedded together.
	embedBatch, passageBatch = 64, 32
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

func (s *Service) job() embedJob { return embedJob{Queue: queueOf(s.Embedder.ID())} }

func queueOf(model string) string {
	sum := sha256.Sum256([]byte(model))
	return fmt.Sprintf("embed_%x", sum[:8])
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
	// What was computed before a failure is saved too, or a tight rate limit would allow no progress.
	vectors, err := s.compute(ctx, missing)
	if len(vectors) == 0 {
		return err
	}
	return errors.Join(err, s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		return tx.SaveVectors(ctx, s.Embedder.ID(), vectors, keys)
	}))
}

// compute returns the vectors that it got, by passage, even with an error.
func (s *Service) compute(ctx context.Context, passages []string) (map[string][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, 4*jobPeriod)
	defer cancel()
	vectors := map[string][]float32{}
	for batch := range slices.Chunk(passages, passageBatch) {
		computed, err := s.Embedder.Embed(ctx, batch)
		if err != nil {
			return vectors, err
		}
		for i, passage := range batch {
			vectors[passage] = computed[i]
		}
	}
	return vectors, nil
}

const (
	followInterval = 200 * time.Millisecond
	loadBatch      = 500
)

// Follow loads stored vectors into the snapshot, and asks for the job that
// computes the rest, until ctx ends.
func (s *Service) Follow(ctx context.Context) {
	tick := time.NewTicker(followInterval)
	defer tick.Stop()
	for {
		err := s.load(ctx)
		if err == nil && s.backlog.Len() > 0 {
			err = s.Store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return tx.Enqueue(ctx, s.job()) })
		}
		if err != nil {
			// The catalog already reports a database outage.
			s.Logger.DebugContext(ctx, "vectors were not loaded", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}

func (s *Service) load(ctx context.Context) error {
	keys := s.backlog.TakeUnchecked()
	for batch := range slices.Chunk(keys, loadBatch) {
		texts, _, err := s.stored(ctx, batch)
		if err != nil {
			s.backlog.Recheck(keys)
			return err
		}
		s.backlog.SetVectors(texts)
	}
	return nil
}

// stored returns skills' texts with the vectors that the store has, and the
// passages that it lacks.
func (s *Service) stored(ctx context.Context, keys []string) (texts []catalog.Text, missing []string, err error) {
	if texts, err = s.backlog.Texts(keys); err != nil {
		return nil, nil, err
	}
	var passages []string
	for _, text := range texts {
		passages = append(passages, text.Passages...)
	}
	vectors, err := s.Store.Vectors(ctx, s.Embedder.ID(), passages)
	for i, text := range texts {
		for _, passage := range text.Passages {
			if vector, found := vectors[passage]; found {
				texts[i].Vectors = append(texts[i].Vectors, vector)
			} else {
				missing = append(missing, passage)
			}
		}
	}
	slices.Sort(missing)
	return texts, slices.Compact(missing), err
}
