package hub_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// probe waits until every endpoint is due, and probes.
func probe(t *testing.T, h *hubtest.Hub) {
	t.Helper()
	// A probe passes over a skill whose calls are being filed. Reading the log files them now.
	h.Get("/v1/calls").Want(http.StatusOK)
	h.Clock.Advance(2 * time.Hour)
	require.NoError(t, h.Replica.API.Lifecycle.Probe(t.Context(), time.Hour))
}

func TestProbesCannotActAndAreNotUse(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest(rate).With("examples", []any{map[string]any{"query": "hi", "params": map[string]any{"text": "hi"}, "smoke": true}}))
	h.Publish(hubtest.Manifest("acme/check_self").With("input_schema", hubtest.Object()).With("self_check", true))
	h.Publish(hubtest.Manifest("acme/empty_bin").With("input_schema", hubtest.Object()).With("idempotent", true))
	smoked := len(h.Endpoint.Calls())

	probe(t, h)
	require.NoError(t, h.Replica.API.Lifecycle.Probe(t.Context(), time.Hour), "nothing is due again yet")
	var probes []string
	for _, call := range h.Endpoint.Calls()[smoked:] {
		probes = append(probes, call.Request.URL.Path+" "+string(call.Params)+" "+call.Context["mode"].(string))
	}
	assert.ElementsMatch(t, []string{ratePath + "/invoke {} smoke", "/v1/skills/acme/check_self/invoke {} self_check"}, probes)
	assert.Zero(t, h.Skill(rate).Health.Calls)
	assert.Nil(t, h.Skill(rate).Health.LastUsedAt)
}

func TestDeadEndpointLowersTheScoreUntilItRecovers(t *testing.T) {
	for name, revive := range map[string]func(*testing.T, *hubtest.Hub){
		"a probe":       probe,
		"a call":        func(_ *testing.T, h *hubtest.Hub) { invoke(h.Caller, rate, "").Want(http.StatusOK) },
		"a new version": func(_ *testing.T, h *hubtest.Hub) { publishVersions(h, rate, "1.2.0") },
		"a yank":        func(_ *testing.T, h *hubtest.Hub) { h.Put(ratePath+"/versions/1.1.0/yank", nil).Want(http.StatusOK) },
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			publishVersions(h, rate, "1.0.0", "1.1.0")
			healthy := h.Skill(rate).Health.Score
			h.Endpoint.Play(hubtest.Answer(http.StatusBadGateway, "<html>"))
			probe(t, h)
			dead := h.Skill(rate)
			require.True(t, dead.Health.Down)
			assert.Less(t, dead.Health.Score, healthy)
			assert.Equal(t, api.StateActive, dead.State)

			h.Endpoint.Play(hubtest.Echo)
			revive(t, h)
			hubtest.Eventually(t, "it is up", func() bool { return !h.Skill(rate).Health.Down })
			assert.GreaterOrEqual(t, h.Skill(rate).Health.Score, healthy)
		})
	}
}

func TestEndpointThatRefusesTheHubIsNotDown(t *testing.T) {
	h := start(t)
	publishVersions(h, rate, "1.0.0")
	h.Endpoint.Play(hubtest.Answer(http.StatusUnauthorized, "who are you?"))
	probe(t, h)
	h.Endpoint.Play(hubtest.Answer(http.StatusTooManyRequests, "slow down"))
	probe(t, h)
	assert.Contains(t, scrape(h), `skillshub_probes_total{result="unknown"} 2`)
	assert.False(t, h.Skill(rate).Health.Down)

	h.Endpoint.Close()
	probe(t, h)
	assert.True(t, h.Skill(rate).Health.Down)
}
