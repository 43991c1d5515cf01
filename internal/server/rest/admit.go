package rest

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// admit identifies the caller, and holds it to the rate limit and the route's scope.
func (s *Server) admit(c *call, needs api.Scope) error {
	if !s.Catalog.Ready() {
		return errLoading()
	}
	hubURL := s.hubURL(c)
	var refused error
	if header := c.Header.Get("Authorization"); header != "" {
		if scheme, secret, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
			c.caller, refused = s.Auth.Authenticate(strings.TrimSpace(secret))
		} else {
			refused = api.Problemf(api.CodeUnauthorized, `the Authorization header is not a bearer token: write "Bearer TOKEN"`)
		}
	} else if delegate := c.Header.Get(api.HeaderDelegate); delegate != "" {
		c.caller, refused = s.Auth.Authenticate(delegate)
	} else if c.mount.Identify != nil {
		c.caller, refused = c.mount.Identify(c.Request, hubURL)
	}
	if !c.caller.Authenticated() {
		c.caller = access.Anonymous(s.clientAddress(c.Request))
	}
	c.caller.HubURL = hubURL
	// A bad token counts against its address, so that inventing tokens buys no requests.
	if !s.limiter.allow(c.caller.ID) && (!c.mount.WaitForRateLimit || !s.limiter.wait(c.ctx, c.caller.ID)) {
		return api.Problemf(api.CodeRateLimited, "the limit is %d requests a second for each caller: wait as Retry-After says", s.RateLimit)
	}
	switch {
	case refused != nil:
		return refused
	case c.caller.Delegation != nil && needs != api.ScopeInvoke && needs != aCaller:
		return api.Problemf(api.CodeForbidden, "a delegate token only calls its skill's dependencies: use a token of the skill's own for this")
	case needs == aCaller:
		return c.caller.Require(api.ScopeRead)
	case needs != anyone:
		return c.caller.Require(needs)
	case s.RequireAuth && !c.mount.ChecksAuth:
		return c.caller.Require(api.ScopeRead)
	}
	return nil
}

// forwardedHTTPS reports whether a proxy that we trust took the request over TLS.
func (s *Server) forwardedHTTPS(r *http.Request) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return r.Header.Get("X-Forwarded-Proto") == "https" &&
		slices.ContainsFunc(s.TrustedProxies, func(prefix netip.Prefix) bool { return prefix.Contains(peer.Addr().Unmap()) })
}

// clientAddress walks X-Forwarded-For from the right, only as far as it was
// written by proxies that we trust. An IPv6 host can choose any address in its
// /64, so that is its name.
func (s *Server) clientAddress(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	trusted := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	if slices.ContainsFunc(s.TrustedProxies, trusted) {
		for _, hop := range slices.Backward(api.SplitList(r.Header.Values("X-Forwarded-For")...)) {
			forwarded, err := netip.ParseAddr(hop)
			if err != nil || !slices.ContainsFunc(s.TrustedProxies, trusted) {
				break
			}
			address = forwarded.Unmap()
		}
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}
