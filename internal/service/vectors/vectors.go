// Package vectors gives discovery its vectors.
//
// Skills' vectors are computed once, by a job, and stored by model and text, so
// replicas on two models can run side by side while one replaces the other. What
// is missing is worked out from the snapshot: a publish has nothing to wait for,
// and no crash can lose a skill's turn.
package vectors

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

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
	// After tripAfter failures in a row the embedder is left alone for a pause,
	// so that queries stop paying its timeout.
	tripAfter = 3
	pause     = 2 * time.Second
)

// Service embeds queries and skills.
type Service struct {
	store    *postgres.Store
	catalog  *catalog.Catalog
	embedder embedding.Embedder
	metrics  *metrics.Set
	logger   *slog.Logger

	timeout time.Duration
	slots   limits.Counter
	breaker *gobreaker.CircuitBreaker[[][]float32]
}

// New turns on hybrid search in a catalog that has not been loaded yet. timeout
// is how long a query waits for its vector.
func New(store *postgres.Store, snapshot *catalog.Catalog, embedder embedding.Embedder, timeout time.Duration, set *metrics.Set, logger *slog.Logger) *Service {
	s := &Service{store: store, catalog: snapshot, embedder: embedder, metrics: set, logger: logger, timeout: timeout, slots: limits.Counter{Max: maxQueries}}
	s.breaker = gobreaker.NewCircuitBreaker[[][]float32](gobreaker.Settings{
		Timeout:     pause,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= tripAfter },
		IsExcluded:  func(err error) bool { return errors.Is(err, context.Canceled) },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				logger.Warn("the embedder is failing; answering lexically")
			} else if to == gobreaker.StateClosed {
				logger.Info("the embedder has recovered")
			}
		},
	})
	snapshot.EmbedQuery = s.embedQuery
	return s
}

func (s *Service) embedQuery(ctx context.Context, query string) [][]float32 {
	if strings.TrimSpace(query) == "" {
		return nil
	}
	if !s.slots.Acquire() {
		s.metrics.LexicalFallbacks.WithLabelValues("saturated").Inc()
		return nil
	}
	defer s.slots.Release()
	vectors, err := s.breaker.Execute(func() ([][]float32, error) {
		ctx, cancel := context.WithTimeout(ctx, s.timeout)
		defer cancel()
		return s.embedder.Embed(ctx, search.QueryPassages(query), embedding.Query)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		s.metrics.LexicalFallbacks.WithLabelValues("slow").Inc()
		return nil
	} else if err != nil {
		s.metrics.LexicalFallbacks.WithLabelValues("down").Inc()
		return nil
	}
	return vectors
}
