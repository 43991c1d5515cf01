package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"skillshub/api"
)

// entry is one member of a test's archive or folder.
type entry struct {
	name string
	mode fs.FileMode
	data string
}

// named makes entries in the notation of ls -F: "folder/", "program*", "link@", "pipe|".
func named(names ...string) []entry {
	marks := map[string]fs.FileMode{"*": 0o755, "@": fs.ModeSymlink | 0o777, "|": fs.ModeNamedPipe | 0o644}
	entries := make([]entry, len(names))
	for i, name := range names {
		last := len(name) - 1
		switch mode, marked := marks[name[last:]]; {
		case marked:
			entries[i] = entry{name[:last], mode, ""}
		case name[last] == '/':
			entries[i] = entry{name, fs.ModeDir | 0o755, ""}
		default:
			entries[i] = entry{name, 0o644, "text"}
		}
	}
	return entries
}

// names lists a bundle in the notation of named.
func names(b *Bundle) (listed []string) {
	for _, file := range b.Files {
		if file.Executable {
			file.Path += "*"
		}
		listed = append(listed, file.Path)
	}
	return listed
}

func zipOf(t require.TestingT, entries []entry) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		header.SetMode(e.mode)
		content, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, err = content.Write([]byte(e.data))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

// rawZip writes headers as they are, true or not, each with the same stored bytes.
func rawZip(t require.TestingT, stored []byte, headers ...zip.FileHeader) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, header := range headers {
		header.CompressedSize64 = uint64(len(stored))
		content, err := archive.CreateRaw(&header)
		require.NoError(t, err)
		_, err = content.Write(stored)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

// plainTar writes the extra headers, which have no content, and then the entries.
func plainTar(t require.TestingT, entries []entry, extra ...tar.Header) []byte {
	types := map[fs.FileMode]byte{0: tar.TypeReg, fs.ModeDir: tar.TypeDir, fs.ModeSymlink: tar.TypeSymlink, fs.ModeNamedPipe: tar.TypeFifo}
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, header := range extra {
		require.NoError(t, archive.WriteHeader(&header))
	}
	for _, e := range entries {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: e.name, Typeflag: types[e.mode.Type()], Mode: int64(e.mode.Perm()), Size: int64(len(e.data))}))
		_, err := archive.Write([]byte(e.data))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.Bytes()
}

func gzipped(t require.TestingT, data []byte) []byte {
	var out bytes.Buffer
	stream, err := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	require.NoError(t, err)
	_, err = stream.Write(data)
	require.NoError(t, err)
	require.NoError(t, stream.Close())
	return out.Bytes()
}

func tarOf(t require.TestingT, entries []entry) []byte { return gzipped(t, plainTar(t, entries)) }

func folderOf(entries []entry) fs.FS {
	folder := fstest.MapFS{}
	for _, e := range entries {
		folder[strings.TrimSuffix(e.name, "/")] = &fstest.MapFile{Mode: e.mode, Data: []byte(e.data)}
	}
	return folder
}

func refusal(t *testing.T, err error, code api.Code) api.Problem {
	t.Helper()
	var problem *api.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code, "%v", problem)
	return *problem
}

func refused(t *testing.T, archive []byte, code api.Code) api.Problem {
	t.Helper()
	_, err := Unpack(archive)
	return refusal(t, err, code)
}
