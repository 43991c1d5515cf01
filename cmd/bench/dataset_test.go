package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadLines(t *testing.T) {
	t.Parallel()
	read := func(text string) ([]query, error) {
		path := filepath.Join(t.TempDir(), "queries.jsonl")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return readLines[query](path)
	}
	got, err := read("\ufeff{\"query\": \"a\"}\r\n\r\n{\"query\": \"b\"}")
	require.NoError(t, err)
	assert.Equal(t, []query{{Text: "a"}, {Text: "b"}}, got)

	_, err = read("{}\n\n{")
	assert.ErrorContains(t, err, "queries.jsonl:3:")
	_, err = read("\n")
	assert.ErrorContains(t, err, "is empty")
}

func TestCopiesAreRenamed(t *testing.T) {
	t.Parallel()
	set := dataset{skills: []skill{{ID: "a"}, {ID: "b"}}}
	assert.Equal(t, []skill{{ID: "b"}, {ID: "a_c1"}, {ID: "b_c1"}, {ID: "a_c2"}}, set.span(1, 4))
}
