package bundle

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestFolderOnDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, folderOf(named("SKILL.md", "scripts/run*", "scripts/__pycache__/a.pyc", ".git/HEAD", "empty/"))))
	b, err := FromFS(os.DirFS(dir), "pdf")
	require.NoError(t, err)
	assert.Equal(t, []string{"SKILL.md", "scripts/run*"}, names(b))

	require.NoError(t, os.Symlink("scripts", filepath.Join(dir, "again")))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "new\nline", "below"), 0o700))
	_, err = FromFS(os.DirFS(dir), "pdf")
	faults := refusal(t, err, api.CodeInvalidPackage).Errors
	require.Len(t, faults, 2)
	assert.Equal(t, []string{"again", `new\nline`}, []string{faults[0].File, faults[1].File})

	_, err = FromFS(os.DirFS(filepath.Join(dir, "missing")), "")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestJunkFoldersAreNotWalked(t *testing.T) {
	t.Parallel()
	b, err := FromFS(folderOf(append(numbered(maxEntries+1, ".git/%d"), named("a")...)), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, names(b))
}
