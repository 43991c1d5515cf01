package bundle

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

func TestLooseFiles(t *testing.T) {
	t.Parallel()
	given := []File{{Path: "a/z"}, {Path: "./a/b", Executable: true}, {Path: "a/.DS_Store"}}
	b, err := New("pdf", given)
	require.NoError(t, err)
	assert.Equal(t, []string{"a/b*", "a/z"}, names(b))
	assert.Equal(t, "./a/b", given[1].Path)
	assert.Same(t, &b.Files[1], b.File("a/z"))
	assert.Nil(t, b.File("a/Z"))

	for _, folder := range []string{".", "..", "/", "a/b", "C:", ".git", "a\nb"} {
		b, err := New(folder, given)
		require.NoError(t, err)
		assert.Empty(t, b.Folder)
	}
	_, err = New("", []File{{Path: "../a"}})
	refusal(t, err, api.CodeInvalidPackage)
}

// requireSound checks what holds for every bundle, wherever it came from.
func requireSound(t require.TestingT, b *Bundle) {
	for _, file := range b.Files {
		require.True(t, fs.ValidPath(file.Path) && filepath.IsLocal(file.Path), "%q", file.Path)
	}
	require.Equal(t, 1+len(b.Files), strings.Count(string(Document(skill.ID{}, "", b.Listing())), "\n"))
	served, err := ReadZip(b.Zip())
	require.NoError(t, err)
	require.Equal(t, b.Files, served.Files)
	if b.Folder != "" {
		uploaded, err := Unpack(b.Pack())
		require.NoError(t, err)
		require.Equal(t, b, uploaded)
	}
}

func TestEverySourceGivesTheSameBundle(t *testing.T) {
	t.Parallel()
	// Folders end in "d" and files in "f", and no two letters fold alike, so nothing collides.
	entries := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) entry {
		return entry{
			name: rapid.StringMatching(`([aBé汉 .-]{0,3}d/){0,3}[aBé汉 .-]{0,60}f`).Draw(t, "path"),
			mode: rapid.SampledFrom([]fs.FileMode{0o600, 0o644, 0o700, 0o755}).Draw(t, "mode"),
			data: string(rapid.SliceOf(rapid.Byte()).Draw(t, "data")),
		}
	}), 1, 6, func(e entry) string { return e.name })

	rapid.Check(t, func(t *rapid.T) {
		drawn := entries.Draw(t, "entries")
		want, wrapped := &Bundle{Folder: "skill"}, named("skill/.DS_Store")
		for _, e := range drawn {
			want.Files = append(want.Files, File{e.name, []byte(e.data), e.mode >= 0o700})
			wrapped = append(wrapped, entry{"skill/" + e.name, e.mode, e.data})
		}
		loose := slices.Clone(want.Files)
		slices.SortFunc(want.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
		same := func(got *Bundle, err error) {
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
		same(New("skill", loose))
		same(FromFS(folderOf(drawn), "skill"))
		same(Unpack(zipOf(t, wrapped)))
		same(Unpack(tarOf(t, wrapped)))
		requireSound(t, want)
	})
}
