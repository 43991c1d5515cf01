package embedding

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// lengthServer embeds a text as (1, its length), and lists the vectors backwards.
func lengthServer(t *testing.T) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		assert.Equal(t, "POST /v1/embeddings Bearer key m", fmt.Sprint(r.Method, " ", r.URL, " ", r.Header.Get("Authorization"), " ", request.Model))
		assert.LessOrEqual(t, len(request.Input), maxBatchSize)
		assert.NotContains(t, request.Input, "")
		var data []any
		for i, text := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"index": i, "embedding": []int{1, len(text)}})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"data": data}))
	})
}

func TestRemoteKeepsOrderAcrossBatchesAndBlanks(t *testing.T) {
	t.Parallel()
	server := mustOpen(t, Options{URL: lengthServer(t), Model: "m", APIKey: "key"})
	assert.Equal(t, [][]float32{{0, 0}}, mustEmbed(t, server, " "))
	rapid.Check(t, func(rt *rapid.T) {
		lengths := make([]int, rapid.IntRange(0, 3*maxBatchSize).Draw(rt, "count"))
		texts := make([]string, len(lengths))
		for i := range lengths {
			lengths[i] = rapid.IntRange(0, 9).Draw(rt, "length")
			texts[i] = strings.Repeat("x", lengths[i])
		}
		for i, vector := range mustEmbed(t, server, texts...) {
			want := []float64{0, 0}
			if n := float64(lengths[i]); n > 0 {
				want = []float64{1 / math.Hypot(1, n), n / math.Hypot(1, n)}
			}
			require.InDeltaSlice(rt, want, vector, 1e-6)
		}
	})
	long := mustEmbed(t, server, strings.Repeat("天", maxTextBytes))[0]
	assert.InDelta(t, maxTextBytes/3*3, long[1]/long[0], 0.1, "cut between runes")
}

func TestEverySpellingOfTheURLIsOneServer(t *testing.T) {
	t.Parallel()
	base := lengthServer(t)
	id := mustOpen(t, Options{URL: base, Model: "m"}).ID()
	for _, suffix := range []string{"/", "/v1", "/v1/", "/v1/embeddings", "/v1/embeddings/ "} {
		server := mustOpen(t, Options{URL: base + suffix, Model: "m", APIKey: "key\n"})
		mustEmbed(t, server, "text")
		assert.Equal(t, id, server.ID())
	}
	assert.NotEqual(t, id, mustOpen(t, Options{URL: base, Model: "other"}).ID())
}

func TestBadRepliesAreRefused(t *testing.T) {
	t.Parallel()
	second := func(item string) string { return `{"data": [{"index": 0, "embedding": [1, 2]}, ` + item + `]}` }
	for _, c := range [][2]string{
		{"<html>", "not a list of embeddings"},
		{`{"data": []}`, "0 vectors for 2 texts"},
		{second(`{"index": 0, "embedding": [1, 2]}`), "index 0 is repeated"},
		{second(`{"index": 2, "embedding": [1, 2]}`), "index 2"},
		{second(`{"index": -1, "embedding": [1, 2]}`), "index -1"},
		{second(`{"embedding": [1]}`), "both 2 and 1"},
		{second(`{"embedding": [1, null]}`), "null"},
		{second(`{"embedding": [0, 0]}`), "zero"},
		{second(`{"embedding": [1, 1e99]}`), "1e99"},
		{strings.Repeat(" ", 2*maxReplyPerText+1), "over the limit"},
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, c[0]) })
		_, err := mustOpen(t, Options{URL: url}).Embed(t.Context(), []string{"a", "b"})
		assert.ErrorContains(t, err, c[1])
	}
}

func TestServerThatFailsOrChanges(t *testing.T) {
	t.Parallel()
	replies := make(chan func(http.ResponseWriter), 1)
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { (<-replies)(w) })
	server := mustOpen(t, Options{URL: url})
	answer := func(status int, body string) error {
		replies <- func(w http.ResponseWriter) { http.Error(w, body, status) }
		_, err := server.Embed(t.Context(), []string{"a"})
		return err
	}
	assert.ErrorContains(t, answer(404, "no such model\x1b"), `404: "no such model\x1b\n"`)
	assert.ErrorContains(t, answer(401, ""), "SKILLSHUB_EMBEDDING_API_KEY")
	assert.NoError(t, answer(200, `{"data": [{"embedding": [1, 2]}]}`))
	assert.ErrorContains(t, answer(200, `{"data": [{"embedding": [1, 2, 3]}]}`), "from 2 numbers to 3")
}

func TestCancellingEndsTheCallAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	url := serve(t, func(http.ResponseWriter, *http.Request) {
		cancel()
		<-t.Context().Done()
	})
	server := mustOpen(t, Options{URL: strings.Replace(url, "//", "//user:secret@", 1) + "?key=secret"})
	_, err := server.Embed(ctx, []string{"a"})
	require.ErrorIs(t, err, context.Canceled)
	assert.NotContains(t, err.Error()+server.ID(), "secret")
}
