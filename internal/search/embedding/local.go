package embedding

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"

	"skillshub/internal/search/embedding/bert"
)

// local runs a model in this process, on the caller's goroutine.
type local struct {
	pipeline
	id        string
	tokenizer tokenizer
	model     *bert.Model

	mapping sync.RWMutex // keeps Close from unmapping weights that are being read
	weights mmap.MMap    // nil once closed
}

func openLocal(ctx context.Context, options Options) (Embedder, error) {
	l := &local{}
	if err := l.load(ctx, options); err != nil {
		return nil, fmt.Errorf("embedding model %q: %w", options.Model, err)
	}
	return l, nil
}

// load takes the files from small to large, so that a refusal comes before the long download.
func (l *local) load(ctx context.Context, options Options) error {
	files, err := findModel(options)
	if err != nil {
		return err
	}
	if l.pipeline, err = readPipeline(ctx, files); err != nil {
		return err
	}
	err = files.parse(ctx, "tokenizer.json", func(data []byte) (err error) {
		if l.tokenizer, err = parseTokenizer(data); err == nil && l.tokenizer.Size() > l.network.Vocabulary {
			return fmt.Errorf("it has %d tokens, but the network knows %d", l.tokenizer.Size(), l.network.Vocabulary)
		}
		return err
	})
	if err != nil {
		return err
	}
	l.weights, err = files.mapped(ctx, "model.safetensors", func(data []byte) (err error) {
		l.model, err = bert.New(l.network, data)
		return err
	})
	// The ID depends only on content, so a replica with a folder and one with a download share vectors.
	l.id = fmt.Sprintf("bert:%.12x", files.digest.Sum(nil))
	return err
}

func (l *local) ID() string { return l.id }

func (l *local) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return l.embedAll(ctx, l.prompts.document, texts)
}

func (l *local) EmbedQueries(ctx context.Context, texts []string) ([][]float32, error) {
	return l.embedAll(ctx, l.prompts.query, texts)
}

func (l *local) embedAll(ctx context.Context, prompt string, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		var err error
		if vectors[i], err = l.embed(ctx, prompt, text); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func (l *local) embed(ctx context.Context, prompt, text string) ([]float32, error) {
	l.mapping.RLock()
	defer l.mapping.RUnlock()
	if l.weights == nil {
		return nil, errors.New("the embedding model is closed")
	}
	tokens := l.tokenizer.Encode(prompt+text, l.maxTokens)
	if len(tokens) == 0 || strings.TrimSpace(text) == "" {
		return make([]float32, l.network.Width), ctx.Err()
	}
	skipped := 0
	if l.prompts.leftOut {
		// The start marker counts as part of the prompt, and the end marker does not.
		skipped = max(0, min(len(l.tokenizer.Encode(prompt, l.maxTokens)), len(tokens))-1)
	}
	vector, err := l.model.Mean(ctx, tokens, skipped)
	if err != nil {
		return nil, err
	}
	if err := normalize(vector); err != nil {
		return nil, fmt.Errorf("the embedding model's weights are damaged: %w", err)
	}
	return vector, nil
}

func (l *local) Close() error {
	l.mapping.Lock()
	defer l.mapping.Unlock()
	weights := l.weights
	if weights == nil {
		return nil
	}
	l.weights = nil
	return weights.Unmap()
}
