// Package locate finds the skills in what a publisher points at.
//
//   - A manifest is itself.
//   - A SKILL.md or skill.yaml is the package in its folder.
//   - A folder, a zip, a tar.gz or a git URL is every skill at or below its top, as the package collection finds them.
//
// A link to a folder is followed only inside the tree.
package locate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"skillshub/api"
	"skillshub/internal/cli/interrupt"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/skillfile"
)

// Found is a manifest or a package.
type Found = collection.Found

// Finder keeps the clones that it makes until it is closed. Its zero value is ready.
type Finder struct {
	clones   []string
	searched []searchedFolder
}

// Close removes the clones.
func (f *Finder) Close() {
	for _, clone := range f.clones {
		_ = os.RemoveAll(clone)
	}
}

// Find returns what is at a path or a git URL; "-" is stdin. The result is never empty: a target with no skill gives one Found whose
// Open fails.
func (f *Finder) Find(ctx context.Context, target string) []Found {
	var found []Found
	label := target
	info, err := os.Stat(target)
	switch {
	case target == "-":
		found, err = interrupt.Read(ctx, func() ([]Found, error) { return inStream(os.Stdin, label) })
	case err != nil && gitURL.MatchString(target):
		label = redact(target)
		found, err = f.inRepository(ctx, target)
	case err != nil:
	case info.IsDir():
		found, err = f.inFolder(target, label)
	default:
		found, err = interrupt.Read(ctx, func() ([]Found, error) { return inFile(target) })
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be read: %w", failure.Err)
	}
	if err == nil && len(found) == 0 {
		err = errors.New("holds no skill: a skill is a manifest, or a folder with a SKILL.md or a skill.yaml; 'skillshub init' makes one")
	}
	if err != nil {
		return []Found{collection.Unreadable(label, err)}
	}
	return found
}

func inFile(name string) ([]Found, error) {
	folder, base := filepath.Dir(name), filepath.Base(name)
	if skillfile.IsSkill([]string{base}) && !collection.IsManifestFile(os.DirFS(folder), base) {
		tree, err := openFolder(folder)
		return []Found{collection.Package(tree, ".", folder)}, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return inStream(file, name)
}

func inStream(stream io.Reader, label string) ([]Found, error) {
	content, err := io.ReadAll(io.LimitReader(stream, bundle.MaxPacked+1))
	switch {
	case err != nil:
		return nil, err
	case bundle.IsArchive(content):
		return inArchive(content, label)
	case isTar(content):
		return nil, errors.New("is a tar that is not compressed: gzip it, or publish its folder")
	case len(content) > collection.MaxManifestBytes:
		return nil, api.Problemf(api.CodeTooLarge, "the file is over 4 MiB, and is no zip or tar.gz: check that it is the right file")
	}
	return []Found{{Label: label, Manifest: content}}, nil
}

// isTar looks for tar's magic word in the first header, and for the NUL that ends the name before it. No manifest has a NUL.
func isTar(content []byte) bool {
	const magicAt = 257
	return len(content) > magicAt && bytes.HasPrefix(content[magicAt:], []byte("ustar")) && bytes.IndexByte(content[:magicAt], 0) >= 0
}
