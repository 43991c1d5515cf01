package rest

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"skillshub/api"
)

// stripPrefix removes the path of --public-url, if the proxy has not. A path that is a route as it
// stands is left alone, because the prefix may be a word such as /skills.
func (s *Server) stripPrefix(r *http.Request) {
	rest, found := strings.CutPrefix(r.URL.Path, s.prefix)
	if s.prefix == "" || !found || rest != "" && rest[0] != '/' {
		return
	}
	if !s.router.Match(chi.NewRouteContext(), r.Method, r.URL.Path) {
		r.URL.Path = cmp.Or(rest, "/")
	}
}

// openAPI names the prefix as the server's URL, for clients that are generated from the document.
func (s *Server) openAPI() []byte {
	return bytes.Replace(api.OpenAPI, []byte("- url: /\n"), []byte("- url: "+s.prefix+"/\n"), 1)
}
