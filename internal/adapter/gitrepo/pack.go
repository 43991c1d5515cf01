package gitrepo

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/memory"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
)

// unpack returns a pack's objects.
func unpack(ctx context.Context, pack []byte, limits Limits) (storer.EncodedObjectStorer, error) {
	if err := measure(pack, limits); err != nil {
		return nil, err
	}
	objects := cancellable{memory.NewStorage(), ctx.Err}
	parser, err := packfile.NewParserWithStorage(packfile.NewScanner(bytes.NewReader(pack)), objects)
	if err == nil {
		_, err = parser.Parse()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, damaged()
	}
	return objects, nil
}

// cancellable stops the parser, which takes no context, at its next object.
type cancellable struct {
	storer.EncodedObjectStorer
	cancelled func() error
}

func (c cancellable) SetEncodedObject(object plumbing.EncodedObject) (plumbing.Hash, error) {
	if err := c.cancelled(); err != nil {
		return plumbing.ZeroHash, err
	}
	return c.EncodedObjectStorer.SetEncodedObject(object)
}

// measure adds up the sizes that a pack declares before anything is allocated for them. go-git holds each object to its size.
func measure(pack []byte, limits Limits) error {
	scanner := packfile.NewScanner(bytes.NewReader(pack))
	_, count, err := scanner.Header()
	if err != nil {
		return damaged()
	}
	if int64(count) > int64(limits.Objects) {
		return tooLarge("%d objects", limits.Objects)
	}
	left := uint64(limits.Unpacked)
	fits := func(size uint64) bool {
		fit := size <= left
		left -= size
		return fit
	}
	var delta bytes.Buffer
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return damaged()
		}
		if !fits(uint64(header.Length)) { // a negative length becomes one that does not fit
			return tooLargeUnpacked(limits)
		}
		content := io.Discard
		if delta.Reset(); header.Type.IsDelta() {
			content = &delta
		}
		if _, _, err := scanner.NextObject(content); err != nil {
			return damaged()
		}
		if header.Type.IsDelta() {
			// A delta begins with the sizes of its base and of its result.
			_, errBase := binary.ReadUvarint(&delta)
			size, err := binary.ReadUvarint(&delta)
			if errBase != nil || err != nil {
				return damaged()
			}
			if !fits(size) {
				return tooLargeUnpacked(limits)
			}
		}
	}
	return nil
}

func tooLargeUnpacked(limits Limits) *outbound.Failure {
	return tooLarge("%d MiB unpacked", limits.Unpacked>>20)
}

func damaged() *outbound.Failure {
	return outbound.Failf(api.ReasonNotProtocol, "the repository sent a pack that is damaged or lacks part of the commit: run 'git fsck' on it")
}
