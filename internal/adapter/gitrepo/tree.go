package gitrepo

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

const (
	// maxPath is the longest path that Linux can check out, which also bounds how deep folders nest.
	maxPath = 4096
	// maxLinks is how many links in a row are followed.
	maxLinks = 8
)

// Tree is the files of a commit. It is a [collection.Tree].
type Tree struct {
	name string
	root *node
}

// treeBuilder counts as it goes, since a few objects that name each other can describe any number of files.
type treeBuilder struct {
	objects storer.EncodedObjectStorer
	limits  Limits
	entries int
	size    int64
}

func newTree(objects storer.EncodedObjectStorer, hash plumbing.Hash, name string, limits Limits) (*Tree, error) {
	commit, err := object.GetCommit(objects, hash)
	if err != nil {
		return nil, outbound.Failf(api.ReasonNotFound, "%.12s is not a commit of the repository: give a branch, a tag or a commit", hash)
	}
	builder := treeBuilder{objects: objects, limits: limits}
	root, err := builder.build(object.TreeEntry{Name: ".", Mode: filemode.Dir, Hash: commit.TreeHash}, 0)
	if _, explained := errors.AsType[*outbound.Failure](err); err != nil && !explained {
		err = damaged()
	}
	return &Tree{name, root}, err
}

func (b *treeBuilder) build(entry object.TreeEntry, pathLength int) (_ *node, err error) {
	if b.entries++; b.entries > b.limits.Objects {
		return nil, tooLarge("%d files and folders", b.limits.Objects)
	}
	if pathLength > maxPath {
		return nil, tooLarge("%d bytes in a path", maxPath)
	}
	built := &node{name: entry.Name, submodule: entry.Mode == filemode.Submodule}
	if built.mode, err = entry.Mode.ToOSFileMode(); err != nil || built.submodule {
		return built, err
	}
	if built.IsDir() {
		built.children, err = b.children(entry.Hash, pathLength)
		return built, err
	}
	if built.blob, err = b.objects.EncodedObject(plumbing.BlobObject, entry.Hash); err != nil {
		return nil, err
	}
	if b.size += built.Size(); b.size > b.limits.Unpacked {
		return nil, tooLargeUnpacked(b.limits)
	}
	return built, nil
}

func (b *treeBuilder) children(hash plumbing.Hash, pathLength int) ([]*node, error) {
	tree, err := object.GetTree(b.objects, hash)
	if err != nil {
		return nil, err
	}
	children := make([]*node, len(tree.Entries))
	for i, entry := range tree.Entries {
		if entry.Name == "" || entry.Name == "." || entry.Name == ".." || strings.Contains(entry.Name, "/") {
			return nil, damaged()
		}
		if children[i], err = b.build(entry, pathLength+1+len(entry.Name)); err != nil {
			return nil, err
		}
	}
	// Git sorts a folder as if its name ended in a slash.
	slices.SortFunc(children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	return children, nil
}

// Name is the repository's name.
func (t *Tree) Name() string { return t.name }

// Folder returns the files under a path. They never follow a link. A submodule and a file in Git LFS fail to open, and say why.
func (t *Tree) Folder(path string) fs.FS { return folder{t.root, path} }

// Follow returns the folder of the commit that a link leads to, or "".
func (t *Tree) Follow(link string) (string, error) {
	for range maxLinks {
		found := t.root.find(link)
		if found != nil && found.IsDir() {
			return link, nil
		}
		if found == nil || found.mode.Type() != fs.ModeSymlink {
			break
		}
		target, err := found.start(maxPath)
		if err != nil || path.IsAbs(target) {
			return "", err
		}
		link = path.Join(path.Dir(link), target)
	}
	return "", nil
}

// start returns the first bytes of a file.
func (n *node) start(length int64) (string, error) {
	content, err := n.blob.Reader()
	if err != nil {
		return "", err
	}
	defer content.Close()
	first, err := io.ReadAll(io.LimitReader(content, length))
	return string(first), err
}
