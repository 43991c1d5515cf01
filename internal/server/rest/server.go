// Package rest serves the REST API, which openapi.yaml describes. It only translates between HTTP and the
// services, which decide what a caller may see and do.
package rest

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/domain/limits"
	"skillshub/internal/server/front"
)

// Options holds the services, and the server's own settings.
type Options struct {
	front.Services
	Metrics *metrics.Set
	Logger  *slog.Logger

	// RequireAuth makes reads need a token too.
	RequireAuth bool
	// RateLimit is in requests a second for each caller. 0 is no limit.
	RateLimit int
	// TrustedProxies may name the client in X-Forwarded-For.
	TrustedProxies []netip.Prefix
	// PublicURL is how callers reach the hub. If it is empty, the request's Host is used.
	PublicURL string
	// MetricsElsewhere says that another listener serves /metrics.
	MetricsElsewhere bool
}

// Server answers the REST API.
type Server struct {
	Options
	// prefix is the path of PublicURL.
	prefix  string
	router  *chi.Mux
	limiter *limiter
	lanes   *lanes
	mounted map[string]bool

	mountedRoutes []string

	bodies, anonymousBodies, decoding *limits.FairBudget

	shuttingDown atomic.Bool
	streams      limits.Pool
	draining     context.Context
	endStreams   context.CancelFunc
}

// New returns a server with every route.
func New(options Options) *Server {
	s := &Server{
		Options: options, router: chi.NewRouter(), limiter: newLimiter(options.RateLimit), lanes: newLanes(), mounted: map[string]bool{},
	}
	s.bodies = limits.NewFairBudget("large requests", bodyMemory, bodyMemory/2, bodyMemoryWait)
	s.anonymousBodies = limits.NewFairBudget("large requests", anonymousBodyMemory, anonymousBodyMemory/2, bodyMemoryWait)
	s.decoding = limits.NewDecodingBudget(decodingWait)
	s.streams.Max = maxStreams
	s.draining, s.endStreams = context.WithCancel(context.Background())
	s.prefix = front.PathPrefix(options.PublicURL)
	for _, route := range s.routes() {
		s.router.Method(route.method, route.pattern, s.handler(route, front.Mount{}))
	}
	s.router.NotFound(s.handler(route{pattern: "unmatched", needs: noAuth, handle: notFound}, front.Mount{}))
	s.router.MethodNotAllowed(s.handler(route{pattern: "unmatched", needs: noAuth, handle: s.methodNotAllowed}, front.Mount{}))
	return s
}

// Routes lists each route as "METHOD pattern".
func (s *Server) Routes() (routes []string) {
	for _, route := range s.routes() {
		routes = append(routes, route.method+" "+strings.Replace(route.pattern, "*", "{path}", 1))
	}
	return routes
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// chi would match on the raw path if there is one, and leave "%2B" undecoded.
	r.URL.RawPath = ""
	if len(r.URL.Path) > 1 {
		r.URL.Path = strings.TrimSuffix(r.URL.Path, "/")
	}
	if r.Method == http.MethodHead {
		// Handle HEAD as GET. net/http keeps the original request, and so still sends no body.
		r = r.WithContext(r.Context())
		r.Method = http.MethodGet
	}
	s.stripPrefix(r)
	s.router.ServeHTTP(w, r)
}

func notFound(c *call) (any, error) {
	return nil, api.Problemf(api.CodeNotFound, "there is no route %.200q: /openapi.yaml lists them all", c.URL.Path)
}

func (s *Server) methodNotAllowed(c *call) (any, error) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, c.URL.Path) {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return notFound(c)
	}
	c.w.Header().Set("Allow", strings.Join(allowed, ", "))
	return nil, api.Problemf(api.CodeMethodNotAllowed, "this route does not take %.20q: use %s", c.Method, strings.Join(allowed, " or "))
}
