package rest

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// admit authenticates the caller, then checks the rate limit and the route's scope.
func (s *Server) admit(c *call, needs api.Scope) error {
	if !s.Catalog.Ready() {
		return errLoading()
	}
	hubURL := s.hubURL(c)
	var authErr error
	if header := c.Header.Get("Authorization"); header != "" {
		if scheme, secret, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
			c.caller, authErr = s.authenticateBearer(c, strings.TrimSpace(secret))
		} else {
			authErr = api.Problemf(api.CodeUnauthorized, `the Authorization header is not a bearer token: write "Bearer TOKEN"`)
		}
	} else if delegate := c.Header.Get(api.HeaderDelegate); delegate != "" {
		c.caller, authErr = s.Auth.Authenticate(delegate)
	} else if c.mount.Identify != nil {
		c.caller, authErr = c.mount.Identify(c.Request, hubURL)
	}
	if !c.caller.Authenticated() {
		c.caller = access.Anonymous(s.clientAddress(c.Request))
	}
	c.caller.HubURL = hubURL
	// An invalid token counts against the client's address, so that making up tokens cannot bypass the limit.
	if err := s.spendRate(c); err != nil {
		return err
	}
	switch {
	case authErr != nil, needs == signedURL:
		return authErr
	case c.caller.Delegation != nil && needs != api.ScopeInvoke && needs != tokenOrDelegate:
		return api.Problemf(api.CodeForbidden,
			"a delegate token only calls its skill's dependencies: use a token of the skill's own for this")
	case needs == tokenOrDelegate:
		return c.caller.Require(api.ScopeRead)
	case needs != anyone:
		return c.caller.Require(needs)
	case s.RequireAuth && !c.mount.ChecksAuth:
		return c.caller.Require(api.ScopeRead)
	}
	return nil
}

func (s *Server) authenticateBearer(c *call, secret string) (access.Caller, error) {
	if c.mount.Challenge != nil {
		return s.Auth.AuthenticateAt(secret, c.URL.Path)
	}
	return s.Auth.Authenticate(secret)
}

func (s *Server) spendRate(c *call) error {
	if !s.limiter.allow(c.caller.ID) && (!c.mount.WaitForRateLimit || !s.limiter.wait(c.ctx, c.caller.ID)) {
		return api.Problemf(api.CodeRateLimited, "the limit is %d requests a second for each caller: wait as Retry-After says", s.RateLimit)
	}
	return nil
}

// forwardedHTTPS reports whether a trusted proxy received the request over TLS.
func (s *Server) forwardedHTTPS(r *http.Request) bool {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return r.Header.Get("X-Forwarded-Proto") == "https" && s.isTrustedProxy(peer.Addr().Unmap())
}

func (s *Server) isTrustedProxy(address netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// clientAddress reads X-Forwarded-For from the right, for as long as trusted proxies wrote it. An IPv6
// client is identified by its /64, since it can pick any address in it.
func (s *Server) clientAddress(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap()
	if s.isTrustedProxy(address) {
		for _, hop := range slices.Backward(api.SplitList(r.Header.Values("X-Forwarded-For")...)) {
			forwarded, err := netip.ParseAddr(hop)
			if err != nil || !s.isTrustedProxy(address) {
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
