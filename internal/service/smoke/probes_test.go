package smoke_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestProbesCannotActAndAreNotUse(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest(rate).With("examples", []any{map[string]any{"query": "hi", "params": map[string]any{"text": "hi"}, "smoke": true}}))
	h.Publish(hubtest.Manifest("acme/check_self").With("input_schema", hubtest.Object()).With("self_check", true))
	h.Publish(hubtest.Manifest("acme/empty_bin").With("input_schema", hubtest.Object()).With("idempotent", true))
	smoked := len(h.Endpoint.Calls())

	h.Probe()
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
	for name, revive := range map[string]func(*hubtest.Hub){
		"a probe":       func(h *hubtest.Hub) { h.Probe() },
		"a call":        func(h *hubtest.Hub) { h.InvokeAs(rate, "").Want(http.StatusOK) },
		"a new version": func(h *hubtest.Hub) { h.PublishVersions(rate, "1.2.0") },
		"a yank":        func(h *hubtest.Hub) { h.Put(ratePath+"/versions/1.1.0/yank", nil).Want(http.StatusOK) },
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			h.PublishVersions(rate, "1.0.0", "1.1.0")
			healthy := h.Skill(rate).Health.Score
			h.Endpoint.Play(hubtest.Answer(http.StatusBadGateway, "<html>"))
			h.Probe()
			dead := h.Skill(rate)
			require.True(t, dead.Health.Down)
			assert.Less(t, dead.Health.Score, healthy)
			assert.Equal(t, api.StateActive, dead.State)

			h.Endpoint.Play(hubtest.Echo)
			revive(h)
			hubtest.Eventually(t, "it is up", func() bool { return !h.Skill(rate).Health.Down })
			assert.GreaterOrEqual(t, h.Skill(rate).Health.Score, healthy)
		})
	}
}

func TestEndpointThatRefusesTheHubIsNotDown(t *testing.T) {
	h := start(t)
	h.PublishVersions(rate, "1.0.0")
	h.Endpoint.Play(hubtest.Answer(http.StatusUnauthorized, "who are you?"))
	h.Probe()
	h.Endpoint.Play(hubtest.Answer(http.StatusTooManyRequests, "slow down"))
	h.Probe()
	assert.Contains(t, h.Scrape(), `skillshub_probes_total{result="unknown"} 2`)
	assert.False(t, h.Skill(rate).Health.Down)

	h.Endpoint.Close()
	h.Probe()
	assert.True(t, h.Skill(rate).Health.Down)
}
