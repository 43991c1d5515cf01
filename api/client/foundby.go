package client

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"skillshub/api"
)

const (
	// A call that comes later than hitLifetime after a search was probably made for another reason.
	hitLifetime   = 10 * time.Minute
	maxRecentHits = 4096
)

// WithoutFoundBy stops the client from sending a search's words as found_by when one of its hits is called.
// Use it when requests must not be stored, or when one client searches for many users at once.
func WithoutFoundBy() Option {
	return func(c *Client) { c.recent = nil }
}

// recentHits remembers the latest search that found each skill. A nil one remembers nothing.
type recentHits struct {
	mu     sync.Mutex
	byName map[string]*recentHit // by "namespace/name", and by tool name
}

type recentHit struct {
	query   string
	expires time.Time
}

// foldName makes equal the spellings that the hub takes for one name.
func foldName(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

func (r *recentHits) remember(query string, hits []api.Hit) {
	if r == nil || strings.TrimSpace(query) == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byName == nil || len(r.byName) > maxRecentHits {
		r.byName = map[string]*recentHit{}
	}
	for _, hit := range hits {
		found := &recentHit{query, time.Now().Add(hitLifetime)}
		for _, name := range append([]string{hit.Namespace + "/" + hit.Name, hit.ToolName}, hit.Copies...) {
			if name != "" {
				r.byName[foldName(name)] = found
			}
		}
	}
}

// take returns the words that found a skill, or "". They serve one call: restore gives them back if it fails.
func (r *recentHits) take(name string) (query string, restore func()) {
	if r == nil {
		return "", nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.byName[foldName(name)]
	if found == nil || !time.Now().Before(found.expires) {
		return "", nil
	}
	expires := found.expires
	found.expires = time.Time{}
	return found.query, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		found.expires = expires
	}
}

// refusesFoundBy reports whether the hub refused a request for its found_by, as one that does not know the field does.
// It has then done nothing, so the request can be sent again without it.
func refusesFoundBy(err error) bool {
	problem, _ := errors.AsType[*api.Problem](err)
	return problem != nil && problem.Code == api.CodeInvalidRequest && slices.ContainsFunc(problem.Errors, func(fault api.Fault) bool {
		return fault.Pointer == "/found_by" || strings.HasPrefix(fault.Pointer, "/calls/") && strings.HasSuffix(fault.Pointer, "/found_by")
	})
}
