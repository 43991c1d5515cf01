package hub_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestRoutesAreThoseOfOpenAPI(t *testing.T) {
	h := start(t)
	assert.ElementsMatch(t, hubtest.DocumentedRoutes(t), h.Replica.API.Routes())
	assert.Equal(t, api.OpenAPI, h.Get("/openapi.yaml").Want(http.StatusOK).Body)
	assert.Equal(t, api.ManifestSchema, h.Get("/v1/manifest.schema.json").Want(http.StatusOK).Body)
}

func TestUnknownRoutesAndMethodsAreProblems(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/get_rate"))
	h.Get("/v1/nothing").Refused(api.CodeNotFound)
	reply := h.Do(http.MethodPatch, "/v1/skills/acme/get_rate", nil)
	reply.Refused(api.CodeMethodNotAllowed)
	assert.Equal(t, "GET, DELETE", reply.Header.Get("Allow"))
	assert.Empty(t, h.Do(http.MethodHead, "/v1/skills/acme/get_rate/", nil).Want(http.StatusOK).Body)
}

func TestProblemsCarryTheRequestID(t *testing.T) {
	h := start(t)
	h.Header.Set("X-Request-Id", "trace-7")
	reply := h.Get("/v1/skills/acme/missing")
	assert.Equal(t, "trace-7", reply.Refused(api.CodeNotFound).RequestID)
	assert.Equal(t, "trace-7", reply.Header.Get("X-Request-Id"))
}
