package rest

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"skillshub/internal/server/front"
)

// Mount serves another protocol on this port. Call it before the first request.
func (s *Server) Mount(mount front.Mount) {
	s.mountedRoutes = append(s.mountedRoutes, mount.Routes...)
	if mount.UnmatchedPages {
		s.mountUnmatchedPages(mount)
	}
	for _, pattern := range mount.Patterns {
		if mount.Routes == nil {
			s.mountedRoutes = append(s.mountedRoutes, pattern)
		}
		s.mounted[pattern] = true
		s.router.Handle(pattern, s.handler(route{method: anyMethod, pattern: pattern, needs: anyone, handle: s.serveMounted(mount)}, mount))
	}
}

// mountUnmatchedPages leaves programs, and anyone below /v1, with the API's own error.
func (s *Server) mountUnmatchedPages(mount front.Mount) {
	asJSON := s.router.NotFoundHandler()
	asPage := s.handler(route{method: anyMethod, pattern: "unmatched", needs: anyone, handle: s.serveMounted(mount)}, mount)
	s.router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.HasPrefix(r.URL.Path, "/v1/") {
			asPage(w, r)
		} else {
			asJSON(w, r)
		}
	})
}

// MountedRoutes lists the other protocols' routes, as "METHOD path" or, where a mount names none, as its patterns.
func (s *Server) MountedRoutes() []string { return s.mountedRoutes }

// Mounted reports whether a path belongs to another protocol than REST.
func (s *Server) Mounted(path string) bool {
	return s.mounted[s.router.Find(chi.NewRouteContext(), http.MethodGet, cmp.Or(strings.TrimSuffix(path, "/"), "/"))]
}

func (s *Server) serveMounted(mount front.Mount) handlerFunc {
	return func(c *call) (any, error) {
		w := middleware.NewWrapResponseWriter(c.w, c.ProtoMajor)
		err := mount.Serve(w, c.WithContext(front.WithAdmission(c.ctx, c)), c.caller)
		c.status = cmp.Or(w.Status(), http.StatusOK)
		return alreadySent{}, err
	}
}

// hubURL is how this request's caller reaches the hub.
func (s *Server) hubURL(c *call) string {
	switch {
	case s.PublicURL != "":
		return strings.TrimSuffix(s.PublicURL, "/")
	case s.forwardedHTTPS(c.Request):
		return "https://" + c.Host
	}
	return "http://" + c.Host
}
