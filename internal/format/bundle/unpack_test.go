package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func TestArchivesAsPeopleMakeThem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		entries, want []string
		folder        string
	}{
		"from the Finder": {
			[]string{"pdf/", "pdf/SKILL.md", "pdf/.DS_Store", "pdf/scripts/x.tar.gz", "__MACOSX/", "__MACOSX/._pdf", "__MACOSX/pdf/._SKILL.md"},
			[]string{"SKILL.md", "scripts/x.tar.gz"}, "pdf"},
		"from macOS tar":  {[]string{"./._pdf", "./pdf/", "./pdf/._SKILL.md", "./pdf/SKILL.md"}, []string{"SKILL.md"}, "pdf"},
		"from inside":     {[]string{"./", "./scripts//run*", "./SKILL.md", "./empty/"}, []string{"SKILL.md", "scripts/run*"}, ""},
		"in Chinese":      {[]string{"汇率/SKILL.md", "汇率/参考/说明 书.md"}, []string{"SKILL.md", "参考/说明 书.md"}, "汇率"},
		"a working copy":  {[]string{"a/SKILL.md", "a/.git/HEAD@", "a/b/.GIT", "a/.g\u200cit/config", "a/b/__pycache__/c.pyc", "a/Thumbs.db"}, []string{"SKILL.md"}, "a"},
		"not junk":        {[]string{".gitignore", ".github/ci.yml", "a._b", "..a", "x.git/y"}, []string{"..a", ".github/ci.yml", ".gitignore", "a._b", "x.git/y"}, ""},
		"one wrapper":     {[]string{"a/b/SKILL.md"}, []string{"b/SKILL.md"}, "a"},
		"two top folders": {[]string{"a/x", "ab/x"}, []string{"a/x", "ab/x"}, ""},
		"one bare file":   {[]string{"SKILL.md"}, []string{"SKILL.md"}, ""},
	} {
		for _, archive := range [][]byte{zipOf(t, named(c.entries...)), tarOf(t, named(c.entries...))} {
			assert.True(t, IsArchive(archive[:4]), name)
			b, err := Unpack(archive)
			require.NoError(t, err, name)
			assert.Equal(t, c.want, names(b), name)
			assert.Equal(t, c.folder, b.Folder, name)
		}
	}
}

func TestZipFromWindows(t *testing.T) {
	t.Parallel()
	const inGBK = "pdf\\\xcb\xb5\xc3\xf7.md"
	unicodePath := func(standsFor string) []byte {
		field := append(binary.LittleEndian.AppendUint32([]byte{1}, crc32.ChecksumIEEE([]byte(standsFor))), `pdf\说明.md`...)
		return append([]byte{0x75, 0x70, byte(len(field)), 0}, field...)
	}
	b, err := Unpack(rawZip(t, nil, zip.FileHeader{Name: `pdf\scripts\`}, zip.FileHeader{Name: `pdf\scripts\a.py`},
		zip.FileHeader{Name: inGBK, Extra: unicodePath(inGBK)}))
	require.NoError(t, err)
	assert.Equal(t, []string{"scripts/a.py", "说明.md"}, names(b))

	for _, extra := range [][]byte{nil, unicodePath("an earlier name")} {
		problem := refused(t, rawZip(t, nil, zip.FileHeader{Name: inGBK, Extra: extra}), api.CodeInvalidPackage)
		assert.Contains(t, problem.Detail, "is not UTF-8")
	}
}

func TestTarFromGitOrAPipe(t *testing.T) {
	t.Parallel()
	commit := tar.Header{Name: "pax_global_header", Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "4b825dc"}}
	archive := gzipped(t, plainTar(t, named("pdf/SKILL.md"), commit))
	b, err := Unpack(append(archive, make([]byte, 10240-len(archive))...))
	require.NoError(t, err)
	assert.Equal(t, &Bundle{"pdf", []File{{Path: "SKILL.md", Data: []byte("text")}}}, b)
}

func TestUnreadableArchives(t *testing.T) {
	t.Parallel()
	zipped, tarred := zipOf(t, named("a")), tarOf(t, named("a"))
	badSum := slices.Clone(tarred)
	badSum[len(badSum)-8]++
	for _, c := range []struct {
		archive []byte
		want    string
	}{
		{nil, "neither a zip nor a tar.gz"},
		{[]byte("Rar!\x1a\x07"), `begins with "Rar!`},
		{zipped[:len(zipped)-30], "not a zip"},
		{tarred[:len(tarred)-4], "cut short"},
		{badSum, "invalid checksum"},
		{gzipped(t, bytes.Repeat([]byte("# Skill\n"), 100)), "not a tar.gz"},
		{rawZip(t, []byte("x"), zip.FileHeader{Name: "a", UncompressedSize64: 1, CRC32: 1}), `"a" is cut short or damaged`},
		{rawZip(t, nil, zip.FileHeader{Name: "a", Flags: flagEncrypted}), "without a password"},
		{rawZip(t, nil, zip.FileHeader{Name: "a", Method: 14}), "method 14"},
	} {
		assert.Contains(t, refused(t, c.archive, api.CodeMalformed).Detail, c.want)
	}
}

func TestReadZipStripsAndDropsNothing(t *testing.T) {
	t.Parallel()
	b, err := ReadZip(zipOf(t, named("a/.DS_Store", "a/b*")))
	require.NoError(t, err)
	assert.Equal(t, []string{"a/.DS_Store", "a/b*"}, names(b))

	_, err = ReadZip(zipOf(t, named("../a")))
	refusal(t, err, api.CodeInvalidPackage)
	_, err = ReadZip([]byte("<html>"))
	refusal(t, err, api.CodeMalformed)
}

func FuzzUnpack(f *testing.F) {
	for _, entries := range [][]entry{named("a/", "a/b*", "a/说/c", "__MACOSX/._a"), named("../a", "b@", "C", "c/d")} {
		f.Add(zipOf(f, entries), false)
		f.Add(tarOf(f, entries), false)
		f.Add(plainTar(f, entries), true)
	}
	f.Fuzz(func(t *testing.T, archive []byte, compress bool) {
		if compress { // so that changes reach the tar, instead of breaking the gzip
			archive = gzipped(t, archive)
		}
		b, err := Unpack(archive)
		if err != nil {
			require.Contains(t, []api.Code{api.CodeMalformed, api.CodeTooLarge, api.CodeInvalidPackage}, api.CodeOf(err), "%v", err)
			return
		}
		requireSound(t, b)
	})
}
