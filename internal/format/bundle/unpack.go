package bundle

import (
	"bytes"

	"skillshub/api"
)

// IsArchive reports whether data that begins with head is a zip or is gzipped.
// Four bytes are enough to tell.
func IsArchive(head []byte) bool { return isZip(head) || isGzip(head) }

func isZip(head []byte) bool {
	// A zip of nothing begins with its closing record.
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte("\x1f\x8b")) }

// Unpack reads an uploaded zip or tar.gz. Every error is an *api.Problem.
func Unpack(archive []byte) (*Bundle, error) {
	var b builder
	var err error
	switch {
	case len(archive) > MaxPacked:
		err = api.Problemf(api.CodeTooLarge,
			"the archive has %d bytes, and the limit is %d MiB: leave out large files, or have the skill fetch them",
			len(archive), MaxPacked>>20)
	case isZip(archive):
		err = b.readZip(archive)
	case isGzip(archive):
		err = b.readTar(archive)
	default:
		err = api.Problemf(api.CodeMalformed,
			"the upload begins with %q, so it is neither a zip nor a tar.gz: pack the skill's folder as one of those",
			archive[:min(len(archive), 8)])
	}
	if err != nil {
		return nil, err
	}
	return b.finish(b.stripWrapper())
}

// ReadZip reads what Zip wrote. It checks paths and limits as Unpack does, but
// strips no wrapper and drops no junk, so that the digest covers everything downloaded.
func ReadZip(served []byte) (*Bundle, error) {
	if len(served) > MaxZip {
		return nil, api.Problemf(api.CodeTooLarge,
			"the archive has %d bytes, more than any package of %d MiB: check the hub's address", len(served), MaxUnpacked>>20)
	}
	b := builder{keepJunk: true}
	if err := b.readZip(served); err != nil {
		return nil, err
	}
	return b.finish("")
}

// unreadable turns a decoder's error into MALFORMED. An *api.Problem is returned unchanged.
// The name is that of the entry being read, or "" between entries.
func unreadable(format, name string, err error) error {
	switch {
	case err == nil || api.CodeOf(err) != "":
		return err
	case name == "":
		return api.Problemf(api.CodeMalformed,
			"the archive is cut short, damaged or not a %s (%v): pack the skill's folder again", format, err)
	}
	return api.Refuse(api.CodeMalformed, *faultf(name, "damaged",
		"is cut short or damaged in the %s (%v): pack the skill's folder again", format, err))
}
