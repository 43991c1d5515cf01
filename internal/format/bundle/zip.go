package bundle

import (
	"archive/zip"
	"bytes"
	"hash/crc32"
	"io"
	"path"
)

// Zip returns the served zip, whose bytes depend on nothing but the files.
func (b *Bundle) Zip() []byte {
	size := 22
	for _, file := range b.Files {
		size += 30 + 46 + 2*len(file.Path) + len(file.Data)
	}
	// CreateRaw puts the sizes in the local header, where streaming readers need
	// them, and leaves no field to the library's choice.
	return b.write("", size, (*zip.Writer).CreateRaw)
}

// Pack returns a compressed zip for upload, with Folder as its wrapper. Its
// bytes may change between releases. Unpack gives the same bundle back, unless
// Folder is "" and one folder holds every file, which is then taken to be the wrapper.
func (b *Bundle) Pack() []byte {
	return b.write(b.Folder, 0, func(archive *zip.Writer, header *zip.FileHeader) (io.Writer, error) {
		header.Method = zip.Deflate
		return archive.CreateHeader(header)
	})
}

func (b *Bundle) write(folder string, size int, create func(*zip.Writer, *zip.FileHeader) (io.Writer, error)) []byte {
	out := bytes.NewBuffer(make([]byte, 0, size))
	archive := zip.NewWriter(out)
	for _, file := range b.Files {
		entry, err := create(archive, storedHeader(path.Join(folder, file.Path), file))
		must(err)
		_, err = entry.Write(file.Data)
		must(err)
	}
	must(archive.Close())
	return out.Bytes()
}

func storedHeader(name string, file File) *zip.FileHeader {
	const (
		version20  = 20
		madeOnUnix = 3 << 8
		newYear80  = 1<<5 | 1 // month and day; MS-DOS years count from 1980
	)
	mode := uint32(0o100644)
	if file.Executable {
		mode = 0o100755
	}
	return &zip.FileHeader{
		Name:               name,
		CreatorVersion:     madeOnUnix | version20,
		ReaderVersion:      version20,
		Flags:              flagUTF8,
		Method:             zip.Store,
		ModifiedDate:       newYear80, // Modified would add an extra field
		CRC32:              crc32.ChecksumIEEE(file.Data),
		CompressedSize64:   uint64(len(file.Data)),
		UncompressedSize64: uint64(len(file.Data)),
		ExternalAttrs:      mode << 16,
	}
}

// must is for writes to memory, which fail only on a path that no bundle holds.
func must(err error) {
	if err != nil {
		panic("bundle: " + err.Error())
	}
}
