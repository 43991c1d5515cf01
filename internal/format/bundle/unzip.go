package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"

	"skillshub/api"
)

const (
	maxZipDirectory = 4 << 20
	flagEncrypted   = 0x1
	flagUTF8        = 0x800
)

func (b *builder) readZip(archive []byte) error {
	// archive/zip builds its whole list of entries before we can count them.
	source := &limitedReaderAt{source: bytes.NewReader(archive), left: maxZipDirectory}
	source.errLimit = api.Problemf(api.CodeTooLarge,
		"the zip's list of entries is over %d MiB: leave out .git and what the skill does not need", maxZipDirectory>>20)
	reader, err := zip.NewReader(source, int64(len(archive)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // our own check names the file
		return unreadable("zip", "", err)
	}

	// No byte of a normal zip belongs to two entries. Entries that share a long
	// run of empty blocks would cost minutes and never reach MaxUnpacked.
	source.left = len(archive)
	source.errLimit = api.Problemf(api.CodeTooLarge, "the zip's entries overlap, as those of a zip bomb do: pack the skill's folder again")
	for _, entry := range reader.File {
		name, mode := strings.ReplaceAll(entryName(entry), `\`, "/"), entry.Mode()
		if strings.HasSuffix(name, "/") {
			mode |= fs.ModeDir
		}
		if err := b.add(name, mode, func() (io.ReadCloser, error) { return openEntry(name, entry) }); err != nil {
			return unreadable("zip", name, err)
		}
	}
	return nil
}

func openEntry(name string, entry *zip.File) (io.ReadCloser, error) {
	if entry.Flags&flagEncrypted != 0 {
		return nil, api.Refuse(api.CodeMalformed, *faultf(name, "encrypted", "is encrypted: pack the zip without a password"))
	}
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, api.Refuse(api.CodeMalformed, *faultf(name, "unknown_compression",
			"is compressed with method %d: pack the zip with Deflate, or as a tar.gz", entry.Method))
	}
	return content, err
}

// entryName prefers the Unicode Path field (APPNOTE 4.6.9), where Windows tools
// put the UTF-8 form of a name that they wrote in a local code page such as GBK.
func entryName(entry *zip.File) string {
	const unicodePath = 0x7075
	order := binary.LittleEndian
	for extra := entry.Extra; len(extra) >= 4; {
		tag, end := order.Uint16(extra), 4+int(order.Uint16(extra[2:]))
		if end > len(extra) {
			break
		}
		// The field is a version, the checksum of the name that it stands for, and the name.
		field := extra[4:end]
		if tag == unicodePath && len(field) > 5 && field[0] == 1 && order.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
			return string(field[5:])
		}
		extra = extra[end:]
	}
	return entry.Name
}

// limitedReaderAt fails with errLimit after more than left bytes have been read.
type limitedReaderAt struct {
	source   io.ReaderAt
	left     int
	errLimit error
}

func (m *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := m.source.ReadAt(p, offset)
	if m.left -= n; m.left < 0 {
		return 0, m.errLimit
	}
	return n, err
}
