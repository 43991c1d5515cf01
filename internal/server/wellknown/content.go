package wellknown

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/skillfile"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
)

const (
	typeText     = "text/plain; charset=utf-8"
	typeMarkdown = "text/markdown; charset=utf-8"
)

func (x *exchange) serveArchive(name, file string) error {
	version, isZip := strings.CutSuffix(file, ".zip")
	if !isZip || version == "" {
		return errNotFound()
	}
	entry, err := x.find(name)
	if err != nil {
		return err
	}
	item, err := x.item(entry, version)
	if err != nil {
		return err
	}
	archive, err := x.Shelf.Archive(x.r.Context(), item.Export.Files)
	if err != nil {
		return err
	}
	x.used()
	x.sendTagged("application/zip", item.Export.ArchiveDigest, archive)
	return nil
}

// serveFile serves the current version: draft 0.1 has no way to name another.
func (x *exchange) serveFile(exportName, path string) error {
	entry := x.exportedAs(exportName)
	if entry == nil {
		return errNotFound()
	}
	item, err := x.item(entry, "")
	if err != nil {
		return err
	}
	at := slices.IndexFunc(item.Export.Files, func(file api.File) bool { return file.Path == path })
	if at < 0 {
		return errNotFound()
	}
	content, err := x.Shelf.Read(x.r.Context(), item.Export.Files[at])
	if err != nil {
		return err
	}
	if path == mainFile {
		x.used()
	}
	x.sendTagged(inertType(path, content), "sha256:"+item.Export.Files[at].SHA256, content)
	return nil
}

// exportedAs returns the source's package with this name in the index, or nil.
func (x *exchange) exportedAs(name string) *catalog.Entry {
	matches := func(entry *catalog.Entry) bool {
		return entry.Installable() && skillfile.ExportName(entry.Name) == name
	}
	// Nearly every exported name is a spelling of the skill's own.
	if entry, err := x.find(name); err == nil && matches(entry) {
		return entry
	}
	candidates := []*catalog.Entry{x.only}
	if x.only == nil {
		candidates = x.Catalog.EntriesIn(x.namespace)
	}
	if at := slices.IndexFunc(candidates, matches); at >= 0 {
		return candidates[at]
	}
	return nil
}

func (x *exchange) item(entry *catalog.Entry, version string) (*downloads.Item, error) {
	item, err := x.Shelf.Item(x.r.Context(), x.Caller, entry.ID, version)
	if api.CodeOf(err) == api.CodeNotFound {
		return nil, errNotFound()
	}
	return item, err
}

// inertType never gives a type that a browser would run or render, such as HTML or SVG.
func inertType(path string, content []byte) string {
	switch {
	case !utf8.Valid(content):
		return "application/octet-stream"
	case strings.HasSuffix(path, ".md"):
		return typeMarkdown
	}
	return typeText
}

func (x *exchange) send(contentType string, body []byte) error {
	x.sendTagged(contentType, bundle.Digest(body), body)
	return nil
}

// sendTagged lets caches keep a reply only if they ask again each time, since even
// a fixed version can be purged or made private. A reply to a token, which is all
// that a private namespace gives, is for that caller alone.
func (x *exchange) sendTagged(contentType, digest string, body []byte) {
	audience := "public"
	if x.Caller.Authenticated() {
		audience = "private"
	}
	header := x.w.Header()
	header.Set("Cache-Control", audience+", no-cache")
	header.Set("Vary", "Authorization")
	header.Set("ETag", `"`+digest+`"`)
	header.Set("Content-Type", contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	http.ServeContent(x.w, x.r, "", time.Time{}, bytes.NewReader(body))
}
