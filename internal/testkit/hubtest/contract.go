package hubtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/rest"
)

// contract is openapi.yaml, with a router that finds a request's operation.
type contract struct {
	*openapi3.T
	router *chi.Mux
}

var loadContract = sync.OnceValues(func() (*contract, error) {
	document, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	for pattern, item := range document.Paths.Map() {
		for method := range item.Operations() {
			router.Method(method, strings.Replace(pattern, "{path}", "*", 1), http.NotFoundHandler())
		}
	}
	return &contract{document, router}, nil
})

// DocumentedRoutes lists the operations of openapi.yaml as "METHOD pattern".
func DocumentedRoutes(t testing.TB) (routes []string) {
	t.Helper()
	c, err := loadContract()
	require.NoError(t, err)
	for pattern, item := range c.Paths.Map() {
		for method := range item.Operations() {
			routes = append(routes, method+" "+pattern)
		}
	}
	return routes
}

// holdToContract fails the test on any reply that openapi.yaml does not promise.
func holdToContract(t testing.TB, next *rest.Server) http.Handler {
	t.Helper()
	c, err := loadContract()
	require.NoError(t, err)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if next.Mounted(r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		var body bytes.Buffer
		recorder := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		recorder.Tee(&body)
		next.ServeHTTP(recorder, r)
		if r.Context().Err() == nil {
			assert.NoError(t, c.check(r, recorder.Status(), w.Header().Get("Content-Type"), body.Bytes()),
				"%s %.200s gave %d: %.500s", r.Method, r.URL, recorder.Status(), &body)
		}
	})
}

func (c *contract) check(r *http.Request, status int, contentType string, body []byte) error {
	method := strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)
	pattern := strings.Replace(c.router.Find(chi.NewRouteContext(), method, r.URL.Path), "*", "{path}", 1)
	if pattern == "" && strings.HasPrefix(contentType, "text/html") && strings.Contains(r.Header.Get("Accept"), "text/html") {
		return nil // the console's page for a mistyped address
	}
	if pattern == "" {
		return fits(c.Components.Schemas["Problem"], body)
	}
	// A "default" response does not count: it would excuse any status.
	response := c.Paths.Value(pattern).GetOperation(method).Responses.Status(status)
	if response == nil {
		return fmt.Errorf("%s %s does not document the status %d", method, pattern, status)
	}
	if len(response.Value.Content) == 0 && len(body) == 0 {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	content := response.Value.Content.Get(mediaType)
	switch {
	case content == nil:
		return fmt.Errorf("%s %s does not document %q for the status %d", method, pattern, mediaType, status)
	case content.Schema == nil || content.Schema.Value.Type.Is(openapi3.TypeString) || !strings.HasSuffix(mediaType, "json"):
		return nil
	}
	return fits(content.Schema, body)
}

func fits(schema *openapi3.SchemaRef, body []byte) error {
	var value any
	// A caller's own number may be too large for a float64. The rest is still decoded.
	err := json.Unmarshal(body, &value)
	if _, outOfRange := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !outOfRange {
		return err
	}
	return schema.Value.VisitJSON(value, openapi3.VisitAsResponse())
}
