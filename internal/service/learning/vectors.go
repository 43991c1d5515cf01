package learning

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/search/embedding"
	"skillshub/internal/service/background"
)

const (
	// embedBatch is small, so that a query does not wait long behind it.
	embedBatch = 16
	// embedLease is how long other replicas leave a batch alone. Computing one twice does no harm.
	embedLease   = 10 * time.Second
	embedTimeout = 2 * time.Minute
	retryDelay   = 2 * time.Second
)

func (s *Service) model() string {
	if s.Embedder == nil {
		return ""
	}
	return s.Embedder.ID()
}

// noteVectors records whether any of a skill's uses still needs its vector.
func (s *Service) noteVectors(skillRow int64, uses []postgres.Use) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Embedder != nil && slices.ContainsFunc(uses, func(use postgres.Use) bool { return use.Vector == nil }) {
		s.unembedded[skillRow] = struct{}{}
	} else {
		delete(s.unembedded, skillRow)
	}
}

// embed computes the vectors that study found missing: those of new uses, and all of them after a change of model.
func (s *Service) embed(ctx context.Context) error {
	s.mu.Lock()
	rows := slices.Collect(maps.Keys(s.unembedded))
	s.mu.Unlock()
	for skills := range slices.Chunk(rows, studyBatch) {
		for more := true; more; {
			var uses []postgres.Use
			err := s.Store.WriteLearning(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
				uses, err = tx.ClaimUses(ctx, skills, s.model(), embedLease, embedBatch)
				return err
			})
			if err != nil {
				return err
			} else if len(uses) == 0 {
				break
			}
			if err := s.compute(ctx, uses); err != nil {
				// Package vectors reports an embedder that is failing.
				s.Logger.DebugContext(ctx, "learned requests were not embedded; trying again shortly", "error", err)
				background.Sleep(ctx, retryDelay)
				return nil
			}
			err = s.Store.WriteLearning(ctx, func(ctx context.Context, tx *postgres.Tx) error { return tx.SaveUseVectors(ctx, s.model(), uses) })
			if err != nil {
				return err
			}
			more = len(uses) == embedBatch
		}
	}
	return nil
}

// compute sets each use's vector. One that the model refuses gets none, and teaches by its words alone.
func (s *Service) compute(ctx context.Context, uses []postgres.Use) error {
	ctx, cancel := context.WithTimeout(ctx, embedTimeout)
	defer cancel()
	requests := make([]string, len(uses))
	for i, use := range uses {
		requests[i] = use.Request
	}
	vectors, err := s.Embedder.EmbedQueries(ctx, requests)
	switch {
	case err == nil:
		for i, vector := range vectors {
			uses[i].Vector = shrink(vector)
		}
	case !errors.Is(err, embedding.ErrTooLong):
		return err
	case len(uses) > 1:
		return errors.Join(s.compute(ctx, uses[:len(uses)/2]), s.compute(ctx, uses[len(uses)/2:]))
	}
	return nil
}

// shrink keeps a vector's direction in one signed byte for each component. It returns nil for one that has none.
func shrink(vector []float32) []byte {
	var largest float64
	for _, component := range vector {
		largest = max(largest, math.Abs(float64(component)))
	}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return nil
	}
	small := make([]byte, len(vector))
	for i, component := range vector {
		small[i] = byte(int8(math.Round(float64(component) / largest * math.MaxInt8)))
	}
	return small
}

// expand returns the unit vector that shrink kept, or nil.
func expand(small []byte) []float32 {
	var squares int
	for _, component := range small {
		squares += int(int8(component)) * int(int8(component))
	}
	if squares == 0 {
		return nil
	}
	vector, scale := make([]float32, len(small)), float32(1/math.Sqrt(float64(squares)))
	for i, component := range small {
		vector[i] = float32(int8(component)) * scale
	}
	return vector
}
