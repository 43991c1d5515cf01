package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

// Listing describes the files, in byte order of path.
func (b *Bundle) Listing() []api.File {
	listing := make([]api.File, len(b.Files))
	for i, file := range b.Files {
		listing[i] = api.File{Path: file.Path, Size: int64(len(file.Data)), SHA256: hash(file.Data), Executable: file.Executable}
	}
	return listing
}

// Document returns the text that is hashed and signed for a version. The files
// may come in any order, but must be a bundle's: to verify a download, pass its
// Listing, not a list that the sender made.
func Document(id skill.ID, version string, files []api.File) []byte {
	document := fmt.Appendf(nil, "%s@%s\n", id, version)
	byPath := func(a, b api.File) int { return strings.Compare(a.Path, b.Path) }
	for _, file := range slices.SortedFunc(slices.Values(files), byPath) {
		executeBit := '-'
		if file.Executable {
			executeBit = 'x'
		}
		document = fmt.Appendf(document, "%s %c %s\n", file.SHA256, executeBit, file.Path)
	}
	return document
}

// Digest returns "sha256:" and the hash of data in hex.
func Digest(data []byte) string { return "sha256:" + hash(data) }

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
