package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/bundle"
)

func TestReadLock(t *testing.T) {
	t.Parallel()
	const good = `{"lock_version": 1, "skills": [{"skill": "a/todo", "version": "1.0.0", "folder": "skills/todo"}]}`
	read := func(content string) ([]Entry, error) {
		root := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(root, LockName), []byte(content), 0o600))
		return ReadLock(root)
	}
	entries, err := read("\ufeff" + good + "\r\n")
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	for _, folder := range []string{"../todo", "/tmp/todo", ".git/todo", "src", ".", ""} {
		_, err := read(strings.Replace(good, "skills/todo", folder, 1))
		assert.ErrorContains(t, err, "must be below the lock file", folder)
	}
	_, err = read("<<<<<<< HEAD\n" + good)
	assert.ErrorContains(t, err, "merge conflict")
	_, err = read(`{"lock_version": 2}`)
	assert.ErrorContains(t, err, "upgrade")
}

func TestAFailedCommitPutsTheOldFilesBack(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "old"), nil, 0o600))
	var work transaction
	require.NoError(t, work.stage(folder, &bundle.Bundle{Files: []bundle.File{{Path: "new"}}}))
	require.ErrorContains(t, work.commit(func() error {
		assert.FileExists(t, filepath.Join(folder, "new"))
		return errors.New("the disk is full")
	}), "full")
	require.NoError(t, work.close())
	assert.FileExists(t, filepath.Join(folder, "old"))
	assert.NoFileExists(t, filepath.Join(folder, "new"))
}
