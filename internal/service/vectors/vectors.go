// Package vectors computes the embeddings of skills and queries, for hybrid search.
//
// Skills' vectors are computed once, by a job, and stored by model and text, so
// replicas on two models can run side by side while one replaces the other. What
// is missing is worked out from the snapshot: a publish does not wait for it,
// and a crash cannot leave a skill unembedded.
package vectors

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/sony/gobreaker/v2"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/limits"
	"skillshub/internal/search"
	"skillshub/internal/search/embedding"
	"skillshub/internal/service/catalog"
)

const (
	// maxQueries is how many queries may wait on the embedder before it counts
	// as saturated.
	maxQueries = 64
	// After tripAfter failures in a row the embedder is not called for retryDelay,
	// so that queries stop paying its timeout.
	tripAfter  = 3
	retryDelay = 2 * time.Second
	// cachedQueries take 7 MB with the recommended model.
	cachedQueries = 4096
)

// Options holds what a Service needs.
type Options struct {
	Store    *postgres.Store
	Catalog  *catalog.Catalog
	Embedder embedding.Embedder
	// Timeout is how long a query waits for its vector.
	Timeout time.Duration
	Metrics *metrics.Set
	Logger  *slog.Logger
}

// Service embeds queries and skills.
type Service struct {
	Options
	backlog catalog.Backlog
	slots   limits.Counter
	breaker *gobreaker.CircuitBreaker[[][]float32]
	// recent is keyed by a hash, so that it keeps no request's text.
	recent *lru.Cache[[sha256.Size]byte, [][]float32]
}

// New must be called before the catalog's first Sync.
func New(options Options) *Service {
	s := &Service{Options: options, backlog: options.Catalog.Backlog(), slots: limits.Counter{Max: maxQueries}}
	s.backlog.Enable()
	s.recent, _ = lru.New[[sha256.Size]byte, [][]float32](cachedQueries) // it refuses only a size below 1
	s.breaker = gobreaker.NewCircuitBreaker[[][]float32](gobreaker.Settings{
		Timeout:     retryDelay,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= tripAfter },
		IsExcluded:  func(err error) bool { return errors.Is(err, context.Canceled) || errors.Is(err, embedding.ErrTooLong) },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				s.Logger.Warn("the embedder is failing; answering lexically")
			} else if to == gobreaker.StateClosed {
				s.Logger.Info("the embedder has recovered")
			}
		},
	})
	return s
}

// EmbedQuery returns a query's vectors, or nil if the embedder is busy, slow or failing, or refuses the query.
// Calls with the same query share them, so they must not be changed.
func (s *Service) EmbedQuery(ctx context.Context, query string) [][]float32 {
	if query = strings.TrimSpace(query); query == "" {
		return nil
	}
	key := sha256.Sum256([]byte(query))
	vectors, cached := s.recent.Get(key)
	if !cached {
		if vectors = s.computeQuery(ctx, query); vectors != nil {
			s.recent.Add(key, vectors)
		}
	}
	return vectors
}

func (s *Service) computeQuery(ctx context.Context, query string) [][]float32 {
	if !s.slots.Acquire() {
		s.Metrics.LexicalFallbacks.WithLabelValues("saturated").Inc()
		return nil
	}
	defer s.slots.Release()
	vectors, err := s.breaker.Execute(func() ([][]float32, error) {
		ctx, cancel := context.WithTimeout(ctx, s.Timeout)
		defer cancel()
		return s.Embedder.EmbedQueries(ctx, search.QueryPassages(query))
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		s.Metrics.LexicalFallbacks.WithLabelValues("slow").Inc()
	case err != nil:
		s.Metrics.LexicalFallbacks.WithLabelValues("down").Inc()
	case !search.IsZero(vectors[0]):
		return vectors
	}
	return nil
}
