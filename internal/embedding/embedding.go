// Package embedding turns text into vectors whose dot product measures likeness of meaning.
package embedding

import (
	"context"
	"errors"
	"io"
)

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
	// Progress, if set, shows downloads.
	Progress io.Writer
}

// Role tells a request from the text that it searches, for models that embed the two differently.
type Role int

// The roles of a text.
const (
	Query Role = iota
	Passage
)

// Embedder is safe for concurrent use.
type Embedder interface {
	// ID changes whenever the vectors would.
	ID() string
	// Embed returns a unit vector for each text, or a zero vector for a text with no tokens.
	Embed(ctx context.Context, texts []string, role Role) ([][]float32, error)
	Close() error
}

// Open loads a model. With a URL it makes no call, so the server may be down.
func Open(_ context.Context, _ Options) (Embedder, error) {
	return nil, errors.New("embedding: no runtime is built in yet")
}
