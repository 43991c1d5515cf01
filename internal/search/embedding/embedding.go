// Package embedding turns text into vectors whose dot product measures semantic similarity.
//
// There are two sources. In process, it runs a sentence-transformers model made of a BERT
// encoder, a Unigram or WordPiece tokenizer and mean pooling, from a folder or from Hugging Face; other kinds
// are refused before their weights are fetched. Over HTTP, it asks an OpenAI-compatible server.
// It fits its requests to that server's limits, and retries no other failure. The caller bounds the work with its context.
package embedding

import (
	"context"
	"errors"
	"io"
	"math"
)

// Recommended is the model that the documentation measures and advises.
const Recommended = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

// Options say where vectors come from.
type Options struct {
	// Model is a Hugging Face name or a folder. With URL, it is the name sent to the server.
	Model string
	// URL is the base of an OpenAI-compatible server, with or without /v1 or /embeddings.
	URL string
	// APIKey is sent to that server as a bearer token.
	APIKey string
	// CacheDir holds downloads. Empty means the standard Hugging Face cache.
	CacheDir string
	// Progress, if set, shows downloads and warnings.
	Progress io.Writer
}

// Embedder is safe for concurrent use.
type Embedder interface {
	// ID changes whenever Embed's vectors would, by more than rounding.
	ID() string
	// Embed returns a unit vector for each text, or a zero vector for one that is blank or that the server refuses.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	// EmbedQueries is Embed for texts that search, which some models read differently.
	EmbedQueries(ctx context.Context, texts []string) ([][]float32, error)
	Close() error
}

// Open loads a model. With a URL it makes no call, so the server may be down.
func Open(ctx context.Context, options Options) (Embedder, error) {
	switch {
	case options.URL != "":
		return openRemote(options)
	case options.Model != "":
		return openLocal(ctx, options)
	default:
		return nil, errors.New("no embedding model is named; pass --embedding-model " + Recommended + ", or --embedding-url")
	}
}

// normalize scales a vector to length 1, in place.
func normalize(vector []float32) error {
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	length := math.Sqrt(squares)
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return errors.New("a vector is empty, zero or not finite")
	}
	for i, v := range vector {
		vector[i] = float32(float64(v) / length)
	}
	return nil
}
