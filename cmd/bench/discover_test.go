package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGradingBleveOverHTTP(t *testing.T) {
	t.Parallel()
	index, err := weightedFields.open(t.Context(), filepath.Join(t.TempDir(), "index"), func() ([]document, error) {
		return collect([]skill{
			{ID: "forecast", Title: "getWeather", Description: "Tells what tomorrow brings."},
			{ID: "convert", InputSchema: json.RawMessage(`{"properties": {"any": true, "target_currency": {"enum": ["yen"]}}}`)},
		}, newDocument), nil
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, index.Close()) })
	c := newClient(serveForTest(t, searchWith(index)))
	queries := []query{
		{"the weather", []string{"forecast"}},
		{"currencies", []string{"convert"}},
		{"yen", []string{"convert"}},
		{"umbrella", []string{"forecast"}},
		{"bake bread", nil},
	}

	got, err := grade(t.Context(), c, queries, lexical)
	require.NoError(t, err)
	assert.InDelta(t, 0.75, got.ndcg, 1e-9, "the query with no answer is left out")
	assert.InDelta(t, 0.875, got.auroc, 1e-9, "two empty replies tie")

	_, err = grade(t.Context(), c, queries, hybrid)
	require.ErrorContains(t, err, `asked for mode "hybrid", and got "lexical"`)
}
