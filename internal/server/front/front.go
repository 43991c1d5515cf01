// Package front lets another protocol share the hub's port. The REST server handles the request id,
// authentication, rate limit, logging and metrics for it, so a token means the same everywhere.
package front

import (
	"net/http"
	"net/url"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Mount is one protocol.
type Mount struct {
	// Patterns are chi patterns, such as "/clawhub/*". They match every method. A HEAD arrives as a GET, and a
	// trailing "/" is removed from the path.
	Patterns []string
	// UnmatchedPages gives Serve the requests for a web page that match no route.
	UnmatchedPages bool
	// Routes lists each "METHOD path" that Serve handles, if Serve does its own routing.
	Routes []string
	// Serve writes a reply, or returns an error without writing anything.
	Serve func(http.ResponseWriter, *http.Request, access.Caller) error
	// WriteError writes an error in the protocol's format. If it is nil, errors are sent as problem JSON.
	WriteError func(http.ResponseWriter, *api.Problem)
	// WaitForRateLimit delays requests over the rate limit instead of refusing them. It is for clients that
	// treat a 429 as a missing skill.
	WaitForRateLimit bool
	// Identify authenticates a request that has no Authorization header, for example by its cookie.
	Identify func(r *http.Request, hubURL string) (access.Caller, error)
	// ChecksAuth says that Serve enforces --require-auth itself, so that it can show a sign-in page.
	ChecksAuth bool
	// Challenge makes each of the mount's URLs an OAuth resource, which a provider's token may name as its audience.
	// It sets WWW-Authenticate for a request that is refused before Serve.
	Challenge func(w http.ResponseWriter, r *http.Request, refusal error)
}

// PathPrefix returns the path of the hub's URL, with no "/" at its end: "/hub" for https://example.com/hub/.
func PathPrefix(hubURL string) string {
	parsed, err := url.Parse(hubURL)
	if err != nil {
		return ""
	}
	return strings.TrimRight(parsed.EscapedPath(), "/")
}
