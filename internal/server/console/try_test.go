package console_test

import (
	"net/http"
	"testing"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestTryShowsTheReplysWarnings(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/rate"))
	h.Put("/v1/skills/acme/rate/state", api.StateChange{State: api.StateDeprecated, Reason: "slow"}).Want(http.StatusOK)
	operatorOf(t, h.Caller).post("/skills/acme/rate/try", "as", "json", "params", `{"text": "hi"}`).
		says(http.StatusOK, "Warning: acme/rate is deprecated (slow)")
}
