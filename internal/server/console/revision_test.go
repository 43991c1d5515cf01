package console_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestAStaleRunNowCallsNothing(t *testing.T) {
	h, admin := startOperating(t)
	const path = "/operate/schedules/acme-rates"
	set := func(skill, text string) {
		schedule := map[string]any{"cron": "0 0 1 1 *", "skill": skill, "params": map[string]any{"text": text}}
		h.Put("/v1/schedules/acme-rates", schedule).Want(http.StatusOK)
	}
	set("acme/get_rate", "harmless")
	question := admin.post(path, "do", "run").says(http.StatusOK, "a real call to acme/get_rate")
	set("acme/refund", "harmless")
	shown := question.confirm().says(http.StatusConflict, "acme-rates has changed", "acme/refund")

	set("acme/refund", "everything")
	admin.post(path, "do", "run", "revision", shown.find(`name="revision" value="(\w+)"`)).says(http.StatusConflict, "everything")
	assert.Empty(t, hubtest.Items[api.Run](h.Caller, "/v1/schedules/acme-rates/runs"))
}

func TestAStaleConfirmationLeavesAPluginAndASourceAlone(t *testing.T) {
	h, admin := startOperating(t)
	const plugin, source = "/operate/plugins/acme/kit", "/v1/namespaces/acme/sources/pets"
	questions := []operated{
		admin.post(plugin, "do", "activate", "version", "1.0.0"),
		admin.post(plugin, "do", "deactivate"),
		admin.post("/operate/sources/acme/pets", "do", "remove"),
	}
	h.Put("/v1/plugins/acme/kit/active", api.Activation{Version: "1.1.0"}).Want(http.StatusOK)
	h.Put(source, api.SourceSettings{Type: "openapi", Document: petsAPI, BaseURL: h.Endpoint.URL, Review: true}).Want(http.StatusOK)
	for _, question := range questions {
		question.confirm().says(http.StatusConflict, "has changed since you opened it")
	}
	assert.Equal(t, "1.1.0", hubtest.Decode[api.Plugin](h.Get("/v1/plugins/acme/kit")).Active)
	h.Get(source).Want(http.StatusOK)
}

func TestASweepDoesOnlyWhatWasConfirmed(t *testing.T) {
	t.Parallel()
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/fax"))
	h.Put("/v1/skills/acme/fax/state", api.StateChange{Pinned: new(true)}).Want(http.StatusOK)
	h.Clock.Advance(61 * hubtest.Day)
	question := operatorOf(t, h.Caller).post("/operate/zombies/sweeps", "do", "sweep").says(http.StatusOK, "0 marked")
	h.Put("/v1/skills/acme/fax/state", api.StateChange{Pinned: new(false)}).Want(http.StatusOK)
	question.confirm().says(http.StatusConflict, "the forecast has changed", "acme/fax")
	assert.Equal(t, api.StateActive, h.Skill("acme/fax").State)
}
