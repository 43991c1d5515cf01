package postgres

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

func hashOf(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// Vectors returns a model's stored vectors for these passages.
func (r Reader) Vectors(ctx context.Context, model string, passages []string) (map[string][]float32, error) {
	hashes, byHash := each(passages, hashOf), map[string]string{}
	for i, hash := range hashes {
		byHash[string(hash)] = passages[i]
	}
	rows, err := r.q.Embeddings(ctx, model, hashes)
	vectors := map[string][]float32{}
	for _, row := range rows {
		vector := make([]float32, len(row.Vector)/4)
		if _, err := binary.Decode(row.Vector, binary.LittleEndian, vector); err != nil {
			return nil, err
		}
		vectors[byHash[string(row.TextHash)]] = vector
	}
	return vectors, err
}

// SaveVectors stores vectors by passage, and tells replicas which skills they complete.
func (t *Tx) SaveVectors(ctx context.Context, model string, vectors map[string][]float32, skillKeys []string) error {
	// Sorted, so that two replicas storing the same ones cannot deadlock.
	passages := slices.Sorted(maps.Keys(vectors))
	encoded := make([][]byte, len(passages))
	for i, passage := range passages {
		var err error
		if encoded[i], err = binary.Append(nil, binary.LittleEndian, vectors[passage]); err != nil {
			return err
		}
	}
	t.changed.add(VectorsChanged, skillKeys...)
	return t.q.SaveEmbeddings(ctx, model, each(passages, hashOf), encoded)
}

// StoredModels lists the models that have vectors of skills or of learned requests, by name.
func (r Reader) StoredModels(ctx context.Context) ([]api.ModelVectors, error) {
	rows, err := r.q.StoredModels(ctx)
	return each(rows, func(row db.StoredModelsRow) api.ModelVectors {
		return api.ModelVectors{Model: row.Model, Vectors: row.Vectors, Bytes: row.Bytes}
	}), err
}

// DeleteSomeVectors deletes one batch of a model's vectors, and reports whether there may be more.
func (s *Store) DeleteSomeVectors(ctx context.Context, model string) (more bool, err error) {
	ofSkills, err := s.q.DeleteEmbeddings(ctx, model, rowBatch)
	if err != nil {
		return false, err
	}
	ofRequests, err := s.q.DeleteModelUseVectors(ctx, model, rowBatch)
	return ofSkills == rowBatch || ofRequests == rowBatch, err
}
