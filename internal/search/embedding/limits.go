package embedding

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Servers' limits differ, and so do their words for them. So a limit is found by sending less.

const (
	// minCutBytes fits any model. A shorter text was refused for something other than its length.
	minCutBytes = 64
	// probeText is one that a working server accepts.
	probeText = "hello"
	maxPause  = time.Hour
)

// ErrTooLong means that the time ran out while a text was being cut to fit. The server is not at fault.
var ErrTooLong = errors.New("the text is too long")

var (
	errRefused     = errors.New("it refused the input")
	errRateLimited = errors.New("it is limiting requests")
)

// refusesInput is true for 400 (OpenAI, DashScope, Ollama, vLLM), 413 and 422 (Text Embeddings Inference),
// and the 500 with which llama.cpp refuses a long text.
func refusesInput(status int, reply []byte) bool {
	return status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge || status == http.StatusUnprocessableEntity ||
		status == http.StatusInternalServerError && bytes.Contains(reply, []byte("too large"))
}

// embedToFit halves a batch that the server refuses. It reports whether a text had to be cut or skipped.
func (r *remote) embedToFit(ctx context.Context, texts []string) (vectors [][]float32, altered bool, err error) {
	if vectors, err = r.embedPatiently(ctx, texts); !errors.Is(err, errRefused) {
		return vectors, false, err
	}
	if len(texts) == 1 {
		vectors, err = r.embedCut(ctx, texts[0])
		return vectors, true, err
	}
	half := (len(texts) + 1) / 2
	for _, part := range [][]string{texts[:half], texts[half:]} {
		some, someAltered, err := r.embedToFit(ctx, part)
		if err != nil {
			return nil, false, err
		}
		vectors, altered = append(vectors, some...), altered || someAltered
	}
	if !altered { // so it was the batch that was too large
		r.batchSize.Store(min(r.batchSize.Load(), int64(half)))
	}
	return vectors, altered, nil
}

// embedCut halves a refused text until it fits. One that never does gets a zero vector, unless the server refuses everything.
func (r *remote) embedCut(ctx context.Context, text string) ([][]float32, error) {
	for len(text) > minCutBytes {
		text = cut(text, len(text)/2)
		vectors, err := r.embedPatiently(ctx, []string{text})
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("%w: %w", ErrTooLong, err)
		} else if !errors.Is(err, errRefused) {
			return vectors, err
		}
	}
	if _, err := r.embedPatiently(ctx, []string{probeText}); err != nil {
		return nil, err
	}
	return [][]float32{make([]float32, r.width.Load())}, nil
}

func cut(text string, size int) string {
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), size)], ""))
}

// embedPatiently sends nothing during a pause that the server asked for. It waits, unless the pause outlasts ctx.
func (r *remote) embedPatiently(ctx context.Context, texts []string) ([][]float32, error) {
	for {
		if resume := time.UnixMilli(r.pausedUntil.Load()); time.Now().Before(resume) {
			if deadline, bounded := ctx.Deadline(); bounded && deadline.Before(resume) {
				return nil, fmt.Errorf("%w until %s", errRateLimited, resume.Format(time.RFC3339))
			}
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(time.Until(resume)):
			}
		}
		if vectors, err := r.embedBatch(ctx, texts); !errors.Is(err, errRateLimited) {
			return vectors, err
		}
	}
}

// pauseOf returns how long a reply asks its client to wait, or 0. It is at least a second, so that retries are never a busy loop.
func pauseOf(response *http.Response) time.Duration {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	value := response.Header.Get("Retry-After")
	var pause time.Duration
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(value); err == nil {
		pause = time.Until(at)
	} else {
		return 0
	}
	return min(max(pause, time.Second), maxPause)
}
