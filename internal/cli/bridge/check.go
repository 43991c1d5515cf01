package bridge

import (
	"crypto/subtle"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// check returns 200 for a request that may go on, or a status and the reason for it.
func (b *Bridge) check(r *http.Request) (status int, reason string) {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch origin := r.Header.Get("Origin"); {
	case origin != "" && !isLoopback(origin):
		return http.StatusForbidden, "requests from other sites' pages are refused"
	case b.secret == "" && !isLoopback("http://"+r.Host):
		// A page can point its own name at 127.0.0.1 (DNS rebinding), but cannot change its Host header.
		return http.StatusForbidden, "a bridge with no secret answers only to localhost and loopback addresses"
	case b.secret != "" && !b.carriesSecret(r):
		return http.StatusUnauthorized, `send the bridge's secret as "Authorization: Bearer SECRET"`
	case r.URL.Path != Path:
		return http.StatusNotFound, "the bridge serves only " + Path
	case r.Method != http.MethodPost && r.Method != http.MethodDelete:
		return http.StatusMethodNotAllowed, "the bridge takes only POST and DELETE"
	case r.Method == http.MethodPost && mediaType != "application/json":
		return http.StatusUnsupportedMediaType, "the Content-Type must be application/json"
	}
	return http.StatusOK, ""
}

func (b *Bridge) carriesSecret(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(b.secret)) == 1
}

func isLoopback(origin string) bool {
	parsed, err := url.Parse(origin)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.IsLoopback() || strings.EqualFold(parsed.Hostname(), "localhost")
}
