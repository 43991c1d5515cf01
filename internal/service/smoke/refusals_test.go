package smoke_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// validating refuses empty params as FastAPI does, before the skill's own code runs.
func validating(w http.ResponseWriter, call hubtest.Call) {
	if string(call.Params) == "{}" {
		hubtest.Answer(http.StatusUnprocessableEntity, `{"detail": [{"loc": ["body", "params", "text"], "msg": "SECRET"}]}`)(w, call)
	} else {
		hubtest.Echo(w, call)
	}
}

func TestAnHTTPRefusalPassesOnlyBesideAnEnvelope(t *testing.T) {
	h := start(t)
	h.Endpoint.Play(validating)
	problem := h.Submit(hubtest.Manifest(rate)).Refused(api.CodeSmokeFailed)
	assert.Equal(t, api.ReasonNotProtocol, problem.Reason)
	assert.Contains(t, problem.Detail, `mark an example "smoke"`)
	assert.NotContains(t, problem.Detail, "SECRET", "the URL may be anyone's service")
	problem = h.Submit(hubtest.Manifest(rate).With("self_check", true)).Refused(api.CodeSmokeFailed)
	assert.Equal(t, api.ReasonNotProtocol, problem.Reason)
	assert.NotContains(t, problem.Detail, "SECRET")

	h.Publish(hubtest.Manifest(rate).With("examples", []api.Example{{Params: []byte(`{"text": "hello"}`), Smoke: true}}))
	for range 5 {
		h.Probe()
	}
	assert.Contains(t, h.Scrape(), `skillshub_probes_total{result="alive"} 5`)
}
