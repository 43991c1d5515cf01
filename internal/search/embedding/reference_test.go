//go:build model

package embedding

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openRecommended(t testing.TB) *local {
	t.Helper()
	return mustOpen(t, Options{Model: Recommended}).(*local)
}

func TestRecommendedModelMatchesSentenceTransformers(t *testing.T) {
	t.Parallel()
	model := openRecommended(t)
	matchReference(t, model, "testdata/reference.jsonl", 0.998)

	v := mustEmbed(t, model, "明天会下雨吗？", "Get the weather forecast", "Convert between currencies")
	assert.Greater(t, dot(v[0], v[1]), dot(v[0], v[2])+0.2, "a Chinese request finds an English skill")
}

func TestWordPieceModelMatchesONNXRuntime(t *testing.T) {
	t.Parallel()
	matchReference(t, mustOpen(t, Options{Model: "sentence-transformers/all-MiniLM-L6-v2"}).(*local), "testdata/wordpiece.jsonl", 0.995)
}

func matchReference(t *testing.T, model *local, path string, leastCosine float64) {
	t.Helper()
	fixture, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NotEmpty(t, fixture)

	worst := 1.0
	for line := range strings.Lines(string(fixture)) {
		var want struct {
			Text   string
			Tokens []int32
			Vector []float32
		}
		require.NoError(t, json.Unmarshal([]byte(line), &want))
		require.NoError(t, normalize(want.Vector))
		assert.Equal(t, want.Tokens, model.tokenizer.Encode(want.Text, model.maxTokens), "%.60q", want.Text)
		got := mustEmbed(t, model, want.Text)[0]
		assert.Greater(t, dot(want.Vector, got), leastCosine, "%.60q", want.Text)
		worst = min(worst, dot(want.Vector, got))
	}
	t.Logf("worst cosine: %.8f", worst)
}

func BenchmarkRecommendedModel(b *testing.B) {
	model := openRecommended(b)
	for _, tokens := range []int{8, 16, 32, 64, 128} {
		text := strings.Repeat("report ", tokens-2)
		require.Len(b, model.tokenizer.Encode(text, model.maxTokens), tokens)
		b.Run(strconv.Itoa(tokens)+"-tokens", func(b *testing.B) {
			for b.Loop() {
				mustEmbed(b, model, text)
			}
		})
	}
}
