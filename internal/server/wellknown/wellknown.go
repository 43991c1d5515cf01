// Package wellknown is the front for installers that read a well-known index,
// such as "npx skills" and Hermes Agent.
//
// A source is the hub's root, /s/{namespace} or /s/{namespace}/{name}. Below each:
//
//	.well-known/agent-skills/index.json            the index of draft 0.2, with digests
//	.well-known/agent-skills/{name}/{version}.zip  what it points to
//	.well-known/skills/index.json                  the index of draft 0.1, with file lists
//	.well-known/skills/{exported name}/{path}      a file of the current version
//
// Clients read the root indexes on every install, and some install all of them
// when a source is missing. So the root lists one built-in skill, the guide.
//
// Only packages are listed, in their conforming copies. What is hidden from the
// caller gets the same 404 as what does not exist.
//
// A client downloads every skill of a source to install one. So only requests to
// a single skill's source count as use.
package wellknown

import (
	"fmt"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/server/front"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/downloads"
)

// The folder of each generation, below .well-known.
const (
	archivesFolder = "agent-skills"
	filesFolder    = "skills"
	indexFile      = "index.json"
)

// Options holds the services.
type Options struct {
	Catalog *catalog.Catalog
	Shelf   *downloads.Service
}

// Mount returns the front. It is patient, since a client that gets a 429 leaves
// the skill out and says nothing.
func Mount(options Options) front.Mount {
	return front.Mount{
		Patterns: []string{"/s/*", "/.well-known/" + archivesFolder + "/*", "/.well-known/" + filesFolder + "/*"},
		Patient:  true,
		Serve: func(w http.ResponseWriter, r *http.Request, visit front.Visit) error {
			// A 404 may be cached unless it says otherwise, and depends on the token.
			w.Header().Set("Cache-Control", "no-store")
			return (&exchange{Options: options, Visit: visit, w: w, r: r}).serve()
		},
	}
}

// exchange is one request.
type exchange struct {
	Options
	front.Visit
	w http.ResponseWriter
	r *http.Request

	// namespace is the source's, and only is set if the source is one skill.
	namespace string
	only      *catalog.Entry
}

func (x *exchange) serve() error {
	if x.r.Method != http.MethodGet {
		x.w.Header().Set("Allow", "GET, HEAD")
		return api.Problemf(api.CodeMethodNotAllowed, "an index is read-only: use GET, or publish at /v1/skills")
	}
	source, below, inside := strings.Cut(x.r.URL.Path, "/.well-known/")
	folder, rest, _ := strings.Cut(below, "/")
	if source == "" {
		return x.serveRoot(folder, rest)
	}
	if err := x.open(strings.TrimPrefix(source, "/s/")); err != nil {
		return err
	}
	name, path, _ := strings.Cut(rest, "/")
	switch {
	case !inside:
		return x.serveDirections()
	case folder == archivesFolder && rest == indexFile:
		return x.serveIndex(schemaOfArchives, listArchive)
	case folder == filesFolder && rest == indexFile:
		return x.serveIndex("", listFiles)
	case folder == archivesFolder:
		return x.serveArchive(name, path)
	case folder == filesFolder:
		return x.serveFile(name, path)
	}
	return errNotFound()
}

// open finds the source "namespace" or "namespace/name".
func (x *exchange) open(source string) (err error) {
	namespace, name, single := strings.Cut(source, "/")
	settings := x.Catalog.Namespace(namespace)
	if settings == nil || !x.Caller.Sees(settings) {
		return errNotFound()
	}
	x.namespace = settings.Name
	if single {
		x.only, err = x.find(name)
	}
	return err
}

// find returns a package of the source.
func (x *exchange) find(name string) (*catalog.Entry, error) {
	entry, err := x.Catalog.FindInService(x.Caller, skill.ID{Namespace: x.namespace, Name: name})
	switch {
	case api.CodeOf(err) == api.CodeNotFound, x.only != nil && skill.Fold(name) != skill.Fold(x.only.Name):
		return nil, errNotFound()
	case err != nil:
		return nil, err
	case !entry.Kind.Packaged():
		return nil, api.Problemf(api.CodeNotFound,
			"%[1]s is an endpoint, with no files to install: call it with POST %[2]s/v1/skills/%[1]s/invoke, or with the tool invoke_skill at %[2]s/mcp",
			entry.ID, x.BaseURL)
	}
	return entry, nil
}

// used counts an install or an update check, unless it may be part of a sweep.
func (x *exchange) used() {
	if x.only != nil {
		x.Shelf.Used(x.Caller, x.only)
	}
}

// serveDirections answers a person who opens a source's own URL.
func (x *exchange) serveDirections() error {
	source := x.namespace
	if x.only != nil {
		source = x.only.String()
	}
	return x.send(typeText, fmt.Appendf(nil, "This is a source of agent skills. To install from it:\n\n    npx skills add %s/s/%s\n", x.BaseURL, source))
}

func errNotFound() error {
	return api.Problemf(api.CodeNotFound, "there is nothing to install here: a source is /s/NAMESPACE or /s/NAMESPACE/NAME, and a private one needs a bearer token")
}
