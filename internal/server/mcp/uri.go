package mcp

import (
	"net/url"
	"strings"

	"skillshub/api"
	"skillshub/internal/service/downloads"
)

const (
	scheme  = "skill://"
	skillMD = "SKILL.md"
)

// packageURI is a package's folder: skill://NAMESPACE/NAME for the current version, or
// skill://NAMESPACE/VERSION/NAME. NAME is the exported name, as the skills extension requires. It has no
// dots, and a version always does.
type packageURI struct{ namespace, version, name string }

func packageURIOf(item *downloads.Item) packageURI {
	return packageURI{namespace: item.Namespace, name: item.Export.Name}
}

func (h packageURI) uri(path string) string {
	parts := []string{h.namespace}
	if h.version != "" {
		parts = append(parts, h.version)
	}
	parts = append(append(parts, h.name), strings.Split(path, "/")...)
	for i, part := range parts {
		// Unlike PathEscape, this escapes every character that is reserved in a URI template.
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	}
	return scheme + strings.Join(parts, "/")
}

func (h packageURI) link(file api.File) fileLink {
	return fileLink{file.Path, file.Size, h.uri(file.Path)}
}

func parseURI(uri string) (h packageURI, path string, ok bool) {
	rest, ours := strings.CutPrefix(uri, scheme)
	rest, err := url.PathUnescape(rest)
	h.namespace, rest, _ = strings.Cut(rest, "/")
	h.name, path, _ = strings.Cut(rest, "/")
	if strings.Contains(h.name, ".") {
		h.version = h.name
		h.name, path, _ = strings.Cut(path, "/")
	}
	return h, path, ours && err == nil && path != ""
}
