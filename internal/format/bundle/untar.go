package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"

	"skillshub/api"
)

// maxTar bounds the whole stream, since headers, padding and junk must be
// inflated to be skipped.
const maxTar = 2 * MaxUnpacked

func (b *builder) readTar(archive []byte) error {
	inflated, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return unreadable("tar.gz", "", err)
	}
	stream := &io.LimitedReader{R: inflated, N: maxTar + 1}
	err = b.readTarEntries(tar.NewReader(stream))
	if err == nil {
		// gzip checks its sum only at the end. The zeros that BSD tar writes
		// after that, when it packs to a pipe, read as a bad second header.
		if _, err = io.Copy(io.Discard, stream); errors.Is(err, gzip.ErrHeader) {
			err = nil
		}
	}
	if stream.N == 0 {
		return api.Problemf(api.CodeTooLarge,
			"the tar is over %d MiB, counting ignored files and padding: leave out .git and what the skill does not need", maxTar>>20)
	}
	return unreadable("tar.gz", "", err)
}

func (b *builder) readTarEntries(reader *tar.Reader) error {
	open := func() (io.ReadCloser, error) { return io.NopCloser(reader), nil }
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) { // our own check names the file
			return err
		}
		name, mode := header.Name, fs.FileMode(header.Mode).Perm()
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeGNUSparse:
		case tar.TypeDir:
			mode = fs.ModeDir
		case tar.TypeXGlobalHeader:
			// git archive notes its commit in one. It counts as an entry, but is not a file.
			name, mode = ".", fs.ModeDir
		case tar.TypeSymlink, tar.TypeLink:
			mode = fs.ModeSymlink
		default:
			mode = fs.ModeIrregular
		}
		if err := b.add(name, mode, open); err != nil {
			return unreadable("tar.gz", name, err)
		}
	}
}
