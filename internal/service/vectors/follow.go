package vectors

import (
	"context"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/catalog"
)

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
