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

func (c *call) serveArchive(name, file string) error {
	version, isZip := strings.CutSuffix(file, ".zip")
	if !isZip || version == "" {
		return errNotFound()
	}
	entry, err := c.find(name)
	if err != nil {
		return err
	}
	item, err := c.item(entry, version)
	if err != nil {
		return err
	}
	archive, err := c.Downloads.Archive(c.r.Context(), item.Export.Files)
	if err != nil {
		return err
	}
	c.recordUse(item.Release.Version.String())
	c.sendWithETag("application/zip", item.Export.ArchiveDigest, archive)
	return nil
}

// serveFile serves the current version: draft 0.1 has no way to name another.
func (c *call) serveFile(exportName, path string) error {
	entry := c.findByExportName(exportName)
	if entry == nil {
		return errNotFound()
	}
	item, err := c.item(entry, "")
	if err != nil {
		return err
	}
	at := slices.IndexFunc(item.Export.Files, func(file api.File) bool { return file.Path == path })
	if at < 0 {
		return errNotFound()
	}
	content, err := c.Downloads.Read(c.r.Context(), item.Export.Files[at])
	if err != nil {
		return err
	}
	if path == mainFile {
		c.recordUse(item.Release.Version.String())
	}
	c.sendWithETag(safeContentType(path, content), "sha256:"+item.Export.Files[at].SHA256, content)
	return nil
}

// findByExportName returns the source's package with this name in the index, or nil.
func (c *call) findByExportName(name string) *catalog.Entry {
	matches := func(entry *catalog.Entry) bool {
		return entry.Installable() && skillfile.ExportName(entry.Name) == name
	}
	// Fast path: an exported name nearly always folds to the skill's own name.
	if entry, err := c.find(name); err == nil && matches(entry) {
		return entry
	}
	candidates := c.entries()
	if at := slices.IndexFunc(candidates, matches); at >= 0 {
		return candidates[at]
	}
	return nil
}

func (c *call) item(entry *catalog.Entry, version string) (*downloads.Item, error) {
	item, err := c.Downloads.Item(c.r.Context(), c.Caller, entry.ID, version)
	if api.CodeOf(err) == api.CodeNotFound {
		return nil, errNotFound()
	}
	return item, err
}

// safeContentType never gives a type that a browser would run or render, such as HTML or SVG.
func safeContentType(path string, content []byte) string {
	switch {
	case !utf8.Valid(content):
		return "application/octet-stream"
	case strings.HasSuffix(path, ".md"):
		return typeMarkdown
	}
	return typeText
}

func (c *call) send(contentType string, body []byte) error {
	c.sendWithETag(contentType, bundle.Digest(body), body)
	return nil
}

// sendWithETag makes caches revalidate every time, since even a fixed version can be purged or made
// private. Replies to a token, and so all replies from a private namespace, stay out of shared caches.
func (c *call) sendWithETag(contentType, digest string, body []byte) {
	audience := "public"
	if c.Caller.Authenticated() {
		audience = "private"
	}
	header := c.w.Header()
	header.Set("Cache-Control", audience+", no-cache")
	header.Set("Vary", "Authorization")
	header.Set("ETag", `"`+digest+`"`)
	header.Set("Content-Type", contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	http.ServeContent(c.w, c.r, "", time.Time{}, bytes.NewReader(body))
}
