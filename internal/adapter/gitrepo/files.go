package gitrepo

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

const (
	// lfsPointer starts the text that Git LFS commits in a large file's place. The whole is under maxPointer bytes.
	lfsPointer = "version https://git-lfs.github.com/spec/v1\n"
	maxPointer = 1024
)

// node is a file, a link or a folder. It is an fs.FileInfo.
type node struct {
	name      string
	mode      fs.FileMode
	submodule bool
	// blob is nil for a folder, and children is sorted by name.
	blob     plumbing.EncodedObject
	children []*node
}

func (n *node) Name() string       { return n.name }
func (n *node) Mode() fs.FileMode  { return n.mode }
func (n *node) IsDir() bool        { return n.mode.IsDir() }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Size() int64 {
	if n.blob == nil {
		return 0
	}
	return n.blob.Size()
}

// find returns what is at a clean path below n, or nil.
func (n *node) find(path string) *node {
	if path == "." {
		return n
	}
	for name := range strings.SplitSeq(path, "/") {
		i, found := slices.BinarySearchFunc(n.children, name, func(child *node, name string) int { return strings.Compare(child.name, name) })
		if !found {
			return nil
		}
		n = n.children[i]
	}
	return n
}

// folder is the files under one path of a commit.
type folder struct {
	root *node
	path string
}

func (f folder) find(name string) (*node, error) {
	full := path.Join(f.path, name)
	found := f.root.find(full)
	switch {
	case found == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case found.submodule:
		return nil, fmt.Errorf("%q is a submodule, which is not fetched: commit its files, or import its repository as a source", full)
	}
	return found, nil
}

func (f folder) Stat(name string) (fs.FileInfo, error) { return f.find(name) }

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	entries := make([]fs.DirEntry, len(found.children))
	for i, child := range found.children {
		entries[i] = fs.FileInfoToDirEntry(child)
	}
	return entries, nil
}

func (f folder) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if !found.mode.IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	if start, _ := found.start(int64(len(lfsPointer))); start == lfsPointer && found.Size() < maxPointer {
		return nil, fmt.Errorf("%q is stored in Git LFS, which is not fetched: commit the file itself", path.Join(f.path, name))
	}
	content, err := found.blob.Reader()
	return file{content, found}, err
}

type file struct {
	io.ReadCloser
	info fs.FileInfo
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
