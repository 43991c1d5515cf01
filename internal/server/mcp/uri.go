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

// home is a package's folder: skill://NAMESPACE/NAME for its current version, or
// skill://NAMESPACE/VERSION/NAME. NAME is the conforming copy's, as the skills
// extension demands. It has no dots, and a version always has some.
type home struct{ namespace, version, name string }

func homeOf(item *downloads.Item) home {
	return home{namespace: item.Namespace, name: item.Export.Name}
}

func (h home) uri(path string) string {
	parts := []string{h.namespace}
	if h.version != "" {
		parts = append(parts, h.version)
	}
	parts = append(append(parts, h.name), strings.Split(path, "/")...)
	for i, part := range parts {
		// Unlike PathEscape, this leaves nothing that a URI template holds to be reserved.
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), "+", "%20")
	}
	return scheme + strings.Join(parts, "/")
}

func (h home) link(file api.File) fileLink { return fileLink{file.Path, file.Size, h.uri(file.Path)} }

func parseURI(uri string) (h home, path string, ok bool) {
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
