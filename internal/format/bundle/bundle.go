// Package bundle holds the files of a package: what may be in one, how one is
// read from an archive or a folder, and the two forms in which it is hashed.
//
// # Reading
//
// A folder, its zip and its tar.gz give the same bundle. Of each regular file
// it keeps the path, the content and the owner's execute bit. It drops empty
// folders, a leading "./", an archive's one wrapper folder, and junk: .git,
// __MACOSX, __pycache__, .DS_Store, Thumbs.db and names that begin with "._".
// A backslash in a zip separates folders. Names are otherwise kept byte for byte.
//
// These are INVALID_PACKAGE, with a fault for each of the first 100:
//   - a path that is absolute, or has a part made only of dots and spaces, as ".." is;
//   - a name with invalid UTF-8, a backslash, or a control or bidirectional character;
//   - a path over 512 bytes or 32 parts, or a part over 255 bytes;
//   - a link, device, pipe or socket;
//   - a path given twice, or as both a file and a folder;
//   - files or folders whose names differ only in case, Unicode normalisation
//     or invisible characters, since many file systems take them for one;
//   - no files at all.
//
// Past MaxPacked, MaxUnpacked or MaxFiles a package is TOO_LARGE. Bytes are
// counted as they are read, whatever a header claims. What is dropped has
// limits too: 20,000 entries of any kind, 128 MiB of tar, and 4 MiB of zip
// directory. An archive that cannot be read is MALFORMED.
//
// # The signed document
//
// The digest of a version is the hash of this UTF-8 text, and a signature is
// made over it:
//
//	acme/pdf@1.2.0
//	<sha256> - SKILL.md
//	<sha256> x scripts/fill.py
//
// The first line is namespace/name@version. Each file then has a line, in byte
// order of path: 64 lower-case hex digits of its SHA-256, a space, "x" if it is
// executable or else "-", a space, and its path. Every line ends in one line
// feed. Nothing is escaped, since no path can hold a line break.
//
// # The served zip
//
// Files stand at the root in byte order of path, stored without compression,
// dated 1980-01-01 00:00, with Unix mode 0644 or 0755 and the UTF-8 flag. Sizes
// are in the local headers. There are no entries for folders, data descriptors,
// extra fields or comments.
//
// Signatures and lock files hold hashes of both forms, so neither may ever change.
package bundle

import (
	"slices"
	"strings"
)

const (
	// MaxPacked is the most bytes in an uploaded archive.
	MaxPacked = 32 << 20
	// MaxUnpacked is the most bytes in all the files of a package.
	MaxUnpacked = 64 << 20
	// MaxFiles is the most files in a package.
	MaxFiles = 2000
	// MaxZip is the most bytes that Zip returns: the content, two headers for
	// each file, and the closing record.
	MaxZip = MaxUnpacked + MaxFiles*(30+46+2*maxPath) + 22
)

// File is one regular file.
type File struct {
	// Path is relative to the package's root, with "/" between its parts.
	Path       string
	Data       []byte
	Executable bool
}

// Bundle is the files of one package.
type Bundle struct {
	// Folder is the name of the folder that the files came in, or "".
	Folder string
	// Files are in byte order of path.
	Files []File
}

// New makes a bundle from files in memory, without copying their content. It strips no
// wrapper folder. A folder that is not one plain name, such as ".", becomes "".
func New(folder string, files []File) (*Bundle, error) {
	var b builder
	for _, file := range files {
		path, wanted, err := b.checkEntry(file.Path, 0)
		if wanted {
			file.Path = path
			err = b.keep(file)
		}
		if err != nil {
			return nil, err
		}
	}
	return b.finish(folder)
}

// File returns the file with exactly this path, or nil.
func (b *Bundle) File(path string) *File {
	at, found := slices.BinarySearchFunc(b.Files, path, func(file File, path string) int {
		return strings.Compare(file.Path, path)
	})
	if !found {
		return nil
	}
	return &b.Files[at]
}
