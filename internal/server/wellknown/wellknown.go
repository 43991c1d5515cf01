// Package wellknown serves installers that read a well-known index, such as "npx skills" and Hermes Agent.
//
// A source is the hub's root, /s/{namespace} or /s/{namespace}/{name}. Below each:
//
//	.well-known/agent-skills/index.json            the index of draft 0.2, with digests
//	.well-known/agent-skills/{name}/{version}.zip  what it points to
//	.well-known/skills/index.json                  the index of draft 0.1, with file lists
//	.well-known/skills/{exported name}/{path}      a file of the current version
//
// A namespace is also a Claude Code marketplace, at /s/{namespace}/marketplace.json.
//
// Clients read the root indexes on every install, and some install everything in them when a source is
// missing. So the root lists only one built-in skill, the guide.
//
// Only packages are listed: in the indexes, as their exported copies, which conform to the Agent Skills format. A
// hidden skill gets the same 404 as one that does not exist.
//
// A client downloads every skill of a source to install one, so only requests to a single skill's source
// count as use.
package wellknown

import (
	"fmt"
	"net/http"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/server/front"
	"skillshub/internal/service/catalog"
)

// The folder of each draft, below .well-known.
const (
	archivesFolder = "agent-skills"
	filesFolder    = "skills"
	indexFile      = "index.json"
)

// Mount returns the routes. Requests over the rate limit wait, because a client that gets a 429 silently
// skips the skill.
func Mount(services front.Services) front.Mount {
	return front.Mount{
		Patterns:         []string{"/s/*", "/.well-known/" + archivesFolder + "/*", "/.well-known/" + filesFolder + "/*"},
		WaitForRateLimit: true,
		Serve: func(w http.ResponseWriter, r *http.Request, caller access.Caller) error {
			// A 404 is cacheable by default, but here it depends on the token.
			w.Header().Set("Cache-Control", "no-store")
			return (&call{Services: &services, Caller: caller, w: w, r: r}).serve()
		},
	}
}

// call is one request.
type call struct {
	*front.Services
	Caller access.Caller
	w      http.ResponseWriter
	r      *http.Request

	// namespace and single identify the source. single is nil if the source is a whole namespace.
	namespace string
	single    *catalog.Entry
}

func (c *call) serve() error {
	if c.r.Method != http.MethodGet {
		c.w.Header().Set("Allow", "GET, HEAD")
		return api.Problemf(api.CodeMethodNotAllowed, "an index is read-only: use GET, or publish at /v1/skills")
	}
	source, below, inside := strings.Cut(c.r.URL.Path, "/.well-known/")
	folder, rest, _ := strings.Cut(below, "/")
	if source == "" {
		return c.serveRoot(folder, rest)
	}
	source, isMarketplace := strings.CutSuffix(source, "/"+marketplaceFile)
	if err := c.open(strings.TrimPrefix(source, "/s/")); err != nil {
		return err
	}
	name, path, _ := strings.Cut(rest, "/")
	switch {
	case isMarketplace && inside:
		return errNotFound()
	case isMarketplace:
		return c.serveMarketplace()
	case !inside:
		return c.serveHelp()
	case folder == archivesFolder && rest == indexFile:
		return c.serveIndex(schemaOfArchives, listArchive)
	case folder == filesFolder && rest == indexFile:
		return c.serveIndex("", listFiles)
	case folder == archivesFolder:
		return c.serveArchive(name, path)
	case folder == filesFolder:
		return c.serveFile(name, path)
	}
	return errNotFound()
}

// open finds the source "namespace" or "namespace/name".
func (c *call) open(source string) (err error) {
	namespace, name, isSingle := strings.Cut(source, "/")
	settings := c.Catalog.Namespace(namespace)
	if settings == nil || !c.Caller.Sees(settings) {
		return errNotFound()
	}
	c.namespace = settings.Name
	if isSingle {
		c.single, err = c.find(name)
	}
	return err
}

// entries returns the source's skills.
func (c *call) entries() []*catalog.Entry {
	if c.single != nil {
		return []*catalog.Entry{c.single}
	}
	return c.Catalog.EntriesIn(c.namespace)
}

// find returns a package of the source.
func (c *call) find(name string) (*catalog.Entry, error) {
	entry, err := c.Catalog.FindInService(c.Caller, skill.ID{Namespace: c.namespace, Name: name})
	switch {
	case api.CodeOf(err) == api.CodeNotFound, c.single != nil && skill.Fold(name) != skill.Fold(c.single.Name):
		return nil, errNotFound()
	case err != nil:
		return nil, err
	case !entry.Kind.Packaged():
		return nil, api.Problemf(api.CodeNotFound,
			"%[1]s is not a package, so it has no files to install: call it with POST %[2]s/v1/skills/%[1]s/invoke, "+
				"or with the tool invoke_skill at %[2]s/mcp",
			entry.ID, c.Caller.HubURL)
	}
	return entry, nil
}

// recordUse counts an install or an update check. A namespace's source counts nothing, since clients fetch
// all its skills.
func (c *call) recordUse(version string) {
	if c.single != nil {
		c.Downloads.Used(c.Caller, c.single, version)
	}
}

// serveHelp answers a person who opens a source's own URL.
func (c *call) serveHelp() error {
	source := c.namespace
	if c.single != nil {
		source = c.single.String()
	}
	const help = "This is a source of agent skills. To install from it:\n\n    npx skills add %s/s/%s\n"
	return c.send(typeText, fmt.Appendf(nil, help, c.Caller.HubURL, source))
}

func errNotFound() error {
	return api.Problemf(api.CodeNotFound,
		"there is nothing to install here: a source is /s/NAMESPACE or /s/NAMESPACE/NAME, and a private one needs a bearer token")
}
