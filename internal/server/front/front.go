// Package front is how another protocol shares the hub's port. The REST front
// gives each of its requests an id, a caller, the rate limit, a log line and
// metrics, so that a token means the same everywhere.
package front

import (
	"net/http"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Mount is one protocol.
type Mount struct {
	// Patterns are chi's, such as "/clawhub/*". They take every method, and a
	// HEAD arrives as a GET. A path has lost its last "/".
	Patterns []string
	// Routes lists what Serve tells apart, as "METHOD path", if that is more than the patterns say.
	Routes []string
	// Serve either answers, or returns an error and has written nothing.
	Serve func(http.ResponseWriter, *http.Request, Visit) error
	// Refuse words a problem for the protocol's clients. With none it is sent as JSON.
	Refuse func(http.ResponseWriter, *api.Problem)
	// Patient makes a caller over the rate limit wait its turn, for clients that
	// take a 429 to mean that a skill is missing.
	Patient bool
	// Identify names the caller in place of the Authorization header, if there is none.
	Identify func(r *http.Request, baseURL string) (access.Caller, error)
	// Open leaves --require-auth to the front, which has something to show to those who must yet sign in.
	Open bool
}

// Visit is what admission found out about a request.
type Visit struct {
	Caller access.Caller
	// BaseURL is how this caller reaches the hub, with no "/" at its end.
	BaseURL string
}
