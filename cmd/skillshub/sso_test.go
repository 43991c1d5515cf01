package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABadOIDCConfigNamesTheFileAndTheFix(t *testing.T) {
	t.Parallel()
	for text, wanted := range map[string]string{
		"providers: [{issuer: 'ftp://127.0.0.1', audiences: hub}]":  "/providers/0/issuer: the issuer is",
		"providers: [{issuer: 'https://localhost', audience: hub}]": "audiences",
		"providers: [": "line",
		"":             "empty",
	} {
		file := filepath.Join(t.TempDir(), "oidc.yaml")
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		_, err := openSSO(file)
		assert.ErrorContains(t, err, file)
		assert.ErrorContains(t, err, wanted)
	}
	_, err := openSSO(filepath.Join(t.TempDir(), "missing.yaml"))
	assert.ErrorContains(t, err, "missing.yaml: no such file")
}
