package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func numbered(count int, format string) (entries []entry) {
	for i := range count {
		entries = append(entries, named(fmt.Sprintf(format, i))...)
	}
	return entries
}

// tarBomb holds one file of zeros. Gzip streams may be joined, which spares
// compressing the same mebibyte again and again.
func tarBomb(t *testing.T, name string, mebibytes int) []byte {
	t.Helper()
	header := plainTar(t, []entry{{name: name}})[:512]
	copy(header[124:], fmt.Sprintf("%011o", mebibytes<<20))
	copy(header[148:], "        ")
	sum := 0
	for _, b := range header {
		sum += int(b)
	}
	copy(header[148:], fmt.Sprintf("%06o\x00", sum))
	return append(gzipped(t, header), zeros(t, mebibytes)...)
}

func zeros(t *testing.T, mebibytes int) []byte {
	t.Helper()
	return bytes.Repeat(gzipped(t, make([]byte, 1<<20)), mebibytes)
}

// overlapping makes a zip whose two entries share one run of empty Deflate blocks.
func overlapping(t *testing.T) []byte {
	t.Helper()
	nothing := append(bytes.Repeat([]byte{0, 0, 0, 0xff, 0xff}, 1000), 3, 0)
	archive := rawZip(t, nothing, zip.FileHeader{Name: "a", Method: zip.Deflate})
	start, end := bytes.Index(archive, []byte("PK\x01\x02")), len(archive)-22
	twin, closing := slices.Clone(archive[start:end]), slices.Clone(archive[end:])
	twin[46] = 'b'
	closing[8], closing[10], closing[12] = 2, 2, byte(2*len(twin))
	return slices.Concat(archive[:end], twin, closing)
}

func TestBombs(t *testing.T) {
	t.Parallel()
	wide := slices.Repeat([]zip.FileHeader{{Name: "a", Comment: strings.Repeat("c", 1<<15)}}, maxZipDirectory>>15)
	for name, c := range map[string]struct {
		archive []byte
		want    string
	}{
		"packed":         {append([]byte("PK\x03\x04"), make([]byte, MaxPacked)...), "the limit is 32 MiB"},
		"one file":       {tarBomb(t, "big", 65), `"big" takes the package over 64 MiB`},
		"two files":      {zipOf(t, []entry{{name: "a", data: "x"}, {name: "b", data: string(make([]byte, MaxUnpacked))}}), `"b" takes the package over 64 MiB`},
		"junk":           {tarBomb(t, ".git/pack", 129), "over 128 MiB"},
		"padding":        {append(tarOf(t, named("a")), zeros(t, 128)...), "over 128 MiB"},
		"files":          {tarOf(t, numbered(MaxFiles+1, "%d")), `"2000" is over the limit of 2000 files`},
		"folders":        {zipOf(t, numbered(maxEntries+1, "%d/")), "20000 entries"},
		"junk entries":   {tarOf(t, numbered(maxEntries+1, "._%d")), "20000 entries"},
		"zip directory":  {rawZip(t, nil, wide...), "list of entries is over 4 MiB"},
		"shared content": {overlapping(t), "overlap"},
	} {
		assert.Contains(t, refused(t, c.archive, api.CodeTooLarge).Detail, c.want, name)
	}
}

func TestSizesInHeadersAreNotBelieved(t *testing.T) {
	t.Parallel()
	for _, claimed := range []uint64{1, 1 << 50} {
		refused(t, rawZip(t, []byte("four"), zip.FileHeader{Name: "a", UncompressedSize64: claimed}), api.CodeMalformed)
	}
}

func TestTheLargestPackageIsServedAndReadBack(t *testing.T) {
	t.Parallel()
	files := make([]File, MaxFiles)
	for i := range files {
		files[i].Path = fmt.Sprintf("%0255d/%0254d/f", 0, i)
	}
	files[0].Data = make([]byte, MaxUnpacked)
	b, err := New("", files)
	require.NoError(t, err)
	served := b.Zip()
	require.Equal(t, MaxZip, cap(served))
	again, err := ReadZip(served)
	require.NoError(t, err)
	assert.Equal(t, b.Listing(), again.Listing())

	_, err = ReadZip(append(served, 0))
	refusal(t, err, api.CodeTooLarge)
	files[1].Data = []byte{0}
	_, err = New("", files)
	refusal(t, err, api.CodeTooLarge)
}
