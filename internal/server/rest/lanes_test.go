package rest

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/front"
)

func TestRequestsThatCanBeStuckStayOutOfDiscoverysLane(t *testing.T) {
	t.Parallel()
	s := New(Options{Metrics: metrics.New()})
	var discovery, exempt []string
	for _, route := range s.routes() {
		c := &call{caller: access.Anonymous("127.0.0.1"), mount: &front.Mount{}}
		switch s.lanes.of(route, c, true) {
		case &s.lanes.discovery:
			discovery = append(discovery, route.method+" "+route.pattern)
		case nil:
			exempt = append(exempt, route.pattern)
		}
		assert.NotSame(t, &s.lanes.discovery, s.lanes.of(route, c, false), "with a body still to come")
	}
	assert.Equal(t, []string{"GET /v1/skills/discover", "POST /v1/skills/discover"}, discovery)
	assert.ElementsMatch(t, []string{"/healthz", "/readyz", "/openapi.yaml", "/v1/manifest.schema.json", "/v1/tasks/{id}/events"}, exempt)
}

func TestFullLaneShedsUntilOneLeaves(t *testing.T) {
	t.Parallel()
	s := New(Options{Metrics: metrics.New(), Logger: slog.New(slog.DiscardHandler)})
	s.Mount(front.Mount{Patterns: []string{"/install"}, WaitForRateLimit: true})
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		return w
	}
	for path, full := range map[string]*lane{"/metrics": &s.lanes.scrapes, "/install": &s.lanes.installers} {
		for range full.Max {
			require.NoError(t, full.enter(""))
		}
		shed := get(path)
		assert.Equal(t, http.StatusServiceUnavailable, shed.Code)
		assert.Equal(t, "1", shed.Header().Get("Retry-After"))
		assert.Contains(t, shed.Body.String(), api.CodeUnavailable)
		assert.Equal(t, http.StatusOK, get("/healthz").Code)
	}
	s.lanes.scrapes.leave("")
	for range 2 {
		assert.Equal(t, http.StatusOK, get("/metrics").Code)
	}
}

func TestOneCallerCannotFillTheLaneOfCalls(t *testing.T) {
	t.Parallel()
	calls := &newLanes().calls
	for range calls.callers.Max {
		require.NoError(t, calls.enter("greedy"))
	}
	for range calls.Max {
		require.ErrorContains(t, calls.enter("greedy"), "this caller")
	}
	assert.NoError(t, calls.enter("other"))
	calls.leave("greedy")
	assert.NoError(t, calls.enter("greedy"))
}
