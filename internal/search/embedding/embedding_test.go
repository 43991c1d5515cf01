package embedding

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustOpen(t testing.TB, options Options) Embedder {
	t.Helper()
	embedder, err := Open(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, embedder.Close()) })
	return embedder
}

func mustEmbed(t testing.TB, embedder Embedder, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := embedder.Embed(t.Context(), texts)
	require.NoError(t, err)
	require.Len(t, vectors, len(texts))
	return vectors
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestOpenNamesTheFix(t *testing.T) {
	t.Parallel()
	for options, want := range map[Options]string{
		{}:                          "--embedding-model " + Recommended,
		{Model: "./no/such/folder"}: "neither a folder nor a Hugging Face name",
		{Model: "../up"}:            "neither a folder nor a Hugging Face name",
		{URL: "localhost:11434"}:    "http or https",
		{URL: "http://"}:            "http or https",
	} {
		_, err := Open(t.Context(), options)
		assert.ErrorContains(t, err, want)
	}
}
