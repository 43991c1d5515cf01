package embedding

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// guarded opens a server that embeds a text as (1, its length), unless refuse has answered.
func guarded(t *testing.T, refuse func(w http.ResponseWriter, texts []string) bool) Embedder {
	t.Helper()
	return mustOpen(t, Options{URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		if refuse(w, request.Input) {
			return
		}
		var data []any
		for _, text := range request.Input {
			data = append(data, map[string]any{"embedding": []int{1, len(text)}})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"data": data}))
	})})
}

func TestBatchShrinksOnceToWhatTheServerTakes(t *testing.T) {
	t.Parallel()
	for _, limit := range []int{1, 10, 25} {
		var refusals atomic.Int32
		server := guarded(t, func(w http.ResponseWriter, texts []string) bool {
			if len(texts) > limit {
				refusals.Add(1)
				http.Error(w, "batch size is invalid", http.StatusBadRequest)
			}
			return len(texts) > limit
		})
		var texts []string
		for i := range 70 {
			texts = append(texts, strings.Repeat("x", i+1))
		}
		for i, vector := range mustEmbed(t, server, texts...) {
			assert.InDelta(t, i+1, vector[1]/vector[0], 0.01)
		}
		assert.Positive(t, refusals.Swap(0))
		mustEmbed(t, server, texts...)
		assert.Zero(t, refusals.Load(), "limit %d", limit)
	}
}

func TestOnlyARefusedTextIsCutOrSkipped(t *testing.T) {
	t.Parallel()
	for status, message := range map[int]string{
		400: "the input length exceeds the context length", 413: "`inputs` must have less than 512 tokens", 422: "",
		500: "input is too large to process. increase the physical batch size",
	} {
		server := guarded(t, func(w http.ResponseWriter, texts []string) bool {
			refused := slices.ContainsFunc(texts, func(text string) bool { return len(text) > 512 || text == "banned" })
			if refused {
				http.Error(w, message, status)
			}
			return refused
		})
		v := mustEmbed(t, server, strings.Repeat("x", 500), strings.Repeat("天", 400), "banned", "ok")
		assert.InDeltaSlice(t, []float32{500, 300, 2}, []float32{v[0][1] / v[0][0], v[1][1] / v[1][0], v[3][1] / v[3][0]}, 0.01)
		assert.Equal(t, []float32{0, 0}, v[2])
		assert.EqualValues(t, maxBatchSize, server.(*remote).batchSize.Load())
	}
}

func TestServerThatRefusesEverythingIsAnError(t *testing.T) {
	t.Parallel()
	server := guarded(t, func(w http.ResponseWriter, _ []string) bool {
		http.Error(w, "no such model", http.StatusBadRequest)
		return true
	})
	_, err := server.Embed(t.Context(), []string{"a", "b", "c"})
	assert.ErrorContains(t, err, "no such model")
}

func TestRetryAfterIsWaitedOutIfThereIsTime(t *testing.T) {
	t.Parallel()
	limitedOnce := func(retryAfter string) Embedder {
		var requests atomic.Int32
		return guarded(t, func(w http.ResponseWriter, _ []string) bool {
			if requests.Add(1) > 1 {
				return false
			}
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		})
	}
	began := time.Now()
	mustEmbed(t, limitedOnce("1"), "text")
	assert.Greater(t, time.Since(began), 990*time.Millisecond)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, retryAfter := range []string{"600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		server := limitedOnce(retryAfter)
		for range 2 {
			_, err := server.Embed(ctx, []string{"text"})
			require.ErrorIs(t, err, errRateLimited, retryAfter)
		}
	}
}
