package rest

import (
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

// lane limits the requests of one kind that are in flight. Lanes share no slots, so requests that are
// stuck on a skill or the database block only their own kind.
type lane struct {
	what string
	limits.Counter
	// callers limits each caller's slots. It is nil if one caller may have them all.
	callers *limits.KeyedCounter[string]
}

func newLane(what string, size int) lane { return lane{what: what, Counter: limits.Counter{Max: size}} }

// enter takes a slot, or fails at once. A nil lane has no limit.
func (l *lane) enter(caller string) error {
	switch {
	case l == nil:
	case !l.Acquire():
		return api.Problemf(api.CodeUnavailable, "this replica already has %d %s in flight: wait as Retry-After says", l.Max, l.what)
	case l.callers != nil && !l.callers.Acquire(caller):
		l.Release()
		return api.Problemf(api.CodeUnavailable, "this caller already has %d %s in flight: wait as Retry-After says", l.callers.Max, l.what)
	}
	return nil
}

func (l *lane) leave(caller string) {
	if l == nil {
		return
	}
	if l.Release(); l.callers != nil {
		l.callers.Release(caller)
	}
}

// lanes and event streams add up to less than maxConnections, so there is always an idle connection to
// drop for a probe.
type lanes struct {
	discovery, calls, scrapes lane
	// Anonymous callers have their own lanes, so that they cannot starve the others.
	rest, anonymousRest lane
	// mounted is for the other protocols. A request to them that will wait for a skill moves on to calls.
	mounted, anonymousMounted lane
	// installers includes the requests that are waiting for the rate limit.
	installers lane
}

func newLanes() *lanes {
	l := &lanes{
		discovery:        newLane("searches", 512),
		calls:            newLane("calls to skills", 1536),
		rest:             newLane("requests of this kind", 512),
		anonymousRest:    newLane("anonymous requests of this kind", 512),
		scrapes:          newLane("scrapes", 16),
		mounted:          newLane("MCP and console requests", 512),
		anonymousMounted: newLane("anonymous MCP and console requests", 512),
		installers:       newLane("installers' requests", 4096),
	}
	l.calls.callers = &limits.KeyedCounter[string]{Max: 1024}
	return l
}

// of picks a request's lane. It returns nil if the request needs no slot, or already has one. arrived says
// whether the whole body has been read.
func (l *lanes) of(route route, c *call, arrived bool) *lane {
	switch {
	case route.pattern == "/metrics":
		return &l.scrapes
	case route.needs == noAuth, c.mount.WaitForRateLimit, strings.HasSuffix(route.pattern, "/{id}/events"):
		return nil
	case route.method == anyMethod && c.caller.Authenticated():
		return &l.mounted
	case route.method == anyMethod:
		return &l.anonymousMounted
	case route.needs == api.ScopeInvoke:
		return &l.calls
	case route.pattern == "/v1/skills/discover" && arrived:
		return &l.discovery
	case c.caller.Authenticated():
		return &l.rest
	}
	return &l.anonymousRest
}
