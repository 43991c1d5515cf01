// Package learning teaches discovery the requests that led to successful calls.
//
// A request becomes a stored use when a call names it as found_by, or when a logged search is paired with the call
// that follows it. Both wait in memory and are written in batches, so no search or call waits for the database, or
// fails with it. The change log tells every replica to study the skill's uses again.
package learning

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/search/embedding"
	"skillshub/internal/service/background"
	"skillshub/internal/service/catalog"
)

const (
	defaultRetention = 90 * 24 * time.Hour
	// interval is how often a replica writes what it has collected, and studies what has changed.
	interval      = 200 * time.Millisecond
	pruneInterval = 10 * time.Minute

	usesPerSkill, usesPerCaller = 256, 32
	keptSearches                = 1_000_000
)

// Settings are the operator's choices.
type Settings struct {
	// LogSearches keeps searches, and pairs them with the calls and installs that follow.
	LogSearches bool
	// Retention is how long uses and searches are kept. The default is 90 days.
	Retention time.Duration
}

// Options holds the service's dependencies and settings.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	// Embedder may be nil.
	Embedder embedding.Embedder
	Metrics  *metrics.Set
	Logger   *slog.Logger
	Now      func() time.Time
	Settings
}

// Service is one replica's learning.
type Service struct {
	Options

	uses     queue[use]
	searches queue[loggedSearch]
	// A success waits in unpaired for its search to be stored, and in retried if it found none.
	unpaired, retried queue[success]
	// flushing keeps an erasure from passing a batch that is being written.
	flushing sync.Mutex
	// unsynced is true from a write of uses until the snapshot has heard of it.
	unsynced atomic.Bool

	// taught holds the keys of the skills that have lessons, and fadedAt when they were last weighed. Only study uses them.
	taught  map[string]struct{}
	fadedAt time.Time

	mu sync.Mutex
	// unembedded holds the rows of the skills that have a use without a vector.
	unembedded map[int64]struct{}
}

// New returns a service that learns nothing until Run is running.
func New(options Options) *Service {
	options.Retention = cmp.Or(options.Retention, defaultRetention)
	s := &Service{Options: options, taught: map[string]struct{}{}, unembedded: map[int64]struct{}{}}
	s.Metrics.Gauge("learning_pending", "Requests, searches and skills whose learning is not yet in force on this replica.", nil,
		func() float64 { return float64(s.Pending()) })
	s.Metrics.Total("learning_dropped_total", "Requests, searches and calls that were not learned from, because they could not be stored.",
		func() float64 {
			return float64(s.uses.dropped.Load() + s.searches.dropped.Load() + s.unpaired.dropped.Load() + s.retried.dropped.Load())
		})
	return s
}

// Pending is 0 only once all that this replica has accepted is in force on it.
func (s *Service) Pending() int {
	// Work enters a stage before it leaves the one before, so reading them in order misses nothing.
	pending := s.searches.count()
	pending += s.unpaired.count()
	pending += s.retried.count()
	pending += s.uses.count()
	if s.unsynced.Load() {
		pending++
	}
	pending += s.Catalog.Unstudied()
	s.mu.Lock()
	defer s.mu.Unlock()
	return pending + len(s.unembedded)
}

// Run stores, studies and embeds until ctx ends, and then stores what is left.
func (s *Service) Run(ctx context.Context) {
	every := func(work func(context.Context) error) (stop func()) {
		return background.Every(ctx, s.Logger, interval, func(ctx context.Context) error {
			if err := work(ctx); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	stopFlushing := every(func(ctx context.Context) error { return s.flush(ctx, time.Now()) })
	defer every(s.study)()
	if s.Embedder != nil {
		defer every(s.embed)()
	}
	<-ctx.Done()
	stopFlushing()
	if err := s.flush(ctx, time.Now().Add(lastTry)); err != nil {
		s.Logger.Warn("the last requests were not learned", "error", err)
	}
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_learning" }

// AddJobs schedules the deletion of old uses and searches.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	postgres.Every(jobs, min(pruneInterval, max(s.Retention, time.Second)), pruneJob{}, s.Prune)
}

// Prune deletes the uses and searches that are past their retention.
func (s *Service) Prune(ctx context.Context) error {
	return errors.Join(
		s.Store.PruneUses(ctx, s.oldest()),
		s.Store.PruneSearches(ctx, s.oldest(), s.Now().Add(-2*pairWindow), keptSearches))
}

// oldest is the time of the oldest use or search that still counts.
func (s *Service) oldest() time.Time { return s.Now().Add(-s.Retention) }
