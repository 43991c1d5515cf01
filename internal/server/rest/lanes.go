package rest

import (
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

// lane bounds one kind of request in flight. Kinds share no places, so that
// requests which are stuck on a skill or the database keep out only their like.
type lane struct {
	what string
	limits.Counter
}

func newLane(what string, size int) lane { return lane{what, limits.Counter{Max: size}} }

// enter takes a place or refuses at once. Nil has room for all.
func (l *lane) enter() error {
	if l != nil && !l.Acquire() {
		return api.Problemf(api.CodeUnavailable, "this replica already has %d %s in flight: wait as Retry-After says", l.Max, l.what)
	}
	return nil
}

func (l *lane) leave() {
	if l != nil {
		l.Release()
	}
}

// lanes and the event streams come to less than maxConnections, so that a probe
// always finds a connection that can make way for it.
type lanes struct {
	discovery, calls, scrapes lane
	// Callers with no token cannot keep the others out.
	rest, anonymousRest lane
	// visits are to the other protocols. Without a token they cannot reach a skill.
	visits, anonymousVisits lane
	// installers includes those that wait for their turn under the rate limit.
	installers lane
}

func newLanes() *lanes {
	return &lanes{
		discovery:       newLane("searches", 512),
		calls:           newLane("calls to skills", 1024),
		rest:            newLane("requests of this kind", 512),
		anonymousRest:   newLane("anonymous requests of this kind", 512),
		scrapes:         newLane("scrapes", 16),
		visits:          newLane("MCP and console requests", 512),
		anonymousVisits: newLane("anonymous MCP and console requests", 512),
		installers:      newLane("installers' requests", 4096),
	}
}

// of returns nil for a request that needs no place, or that has one already.
// arrived tells whether its body is all here.
func (l *lanes) of(route route, c *call, arrived bool) *lane {
	switch {
	case route.pattern == "/metrics":
		return &l.scrapes
	case route.needs == nothing, c.mount.WaitForRateLimit, strings.HasSuffix(route.pattern, "/{id}/events"):
		return nil
	case route.method == anyMethod && c.caller.Authenticated():
		return &l.visits
	case route.method == anyMethod:
		return &l.anonymousVisits
	case route.needs == api.ScopeInvoke:
		return &l.calls
	case route.pattern == "/v1/skills/discover" && arrived:
		return &l.discovery
	case c.caller.Authenticated():
		return &l.rest
	}
	return &l.anonymousRest
}
