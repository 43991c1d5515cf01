package hook_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

func observe(c *hubtest.Caller, event string, receiver *hubtest.Endpoint) api.Hook {
	return put(c, event, api.Hook{Event: event, Action: api.Action{Type: api.ActionWebhook, URL: receiver.URL}})
}

func await(t *testing.T, receiver *hubtest.Endpoint, count int) []api.Event {
	t.Helper()
	hubtest.Eventually(t, "the webhooks arrive", func() bool { return len(receiver.Calls()) >= count })
	events := make([]api.Event, count)
	for i := range events {
		require.NoError(t, json.Unmarshal(receiver.Calls()[i].Body, &events[i]))
	}
	return events
}

func TestWebhookIsSignedAndRetriedUnderOneID(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/pay"))
	receiver := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusServiceUnavailable, nil))
	secret := observe(h.Caller, api.EventAfterCall, receiver).Secret
	assert.Equal(t, secret, observe(h.Join().Caller, api.EventAfterCall, receiver).Secret)
	assert.NotEqual(t, secret, observe(h.Caller, api.EventMessage, receiver).Secret)
	assert.NotContains(t, string(h.Get("/v1/hooks").Body), "whsec_")

	invoke(h.Caller, "acme/pay").Want(http.StatusOK)
	h.Delete("/v1/hooks/" + api.EventAfterCall).Want(http.StatusNoContent)
	events := await(t, receiver, 2)
	assert.Equal(t, events[0], events[1])
	assert.JSONEq(t, `{"text": "hello"}`, string(events[0].Result))
	verifier, err := webhooks.NewWebhook(secret)
	require.NoError(t, err)
	for _, call := range receiver.Calls() {
		require.NoError(t, verifier.Verify(call.Body, call.Request.Header))
		assert.Equal(t, receiver.Calls()[0].Request.Header.Get("Webhook-Id"), call.Request.Header.Get("Webhook-Id"))
	}
}

func TestCallsGoOnWhileAnObserverHangs(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/pay"))
	receiver := hubtest.NewEndpoint(t).Play(hubtest.Hang)
	observe(h.Caller, api.EventBeforeCall, receiver)
	invoke(h.Caller, "acme/pay").Want(http.StatusOK)
	await(t, receiver, 1)
	invoke(h.Caller, "acme/pay").Want(http.StatusOK)
	assert.NoError(t, receiver.Calls()[0].Request.Context().Err(), "the first delivery is still waiting")
}

func TestWebhooksPassTheAddressGuard(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.Guard = outbound.NewGuard(nil) })
	receiver := hubtest.NewEndpoint(t)
	observe(h.Caller, api.EventMessage, receiver)
	put(h.Caller, "judge", api.Hook{Event: api.EventMessage, Action: api.Action{Type: api.ActionWebhook, URL: receiver.URL, Blocking: true}})
	assert.Equal(t, "HOOK_FAILED", postEvent(h.Caller, api.EventMessage, nil).Code)
	hubtest.Eventually(t, "the observer's delivery fails", func() bool {
		return regexp.MustCompile(`deliveries_total\{outcome="error"\} [1-9]`).Match(h.Get("/metrics").Body)
	})
	assert.Empty(t, receiver.Calls())
}

func TestRegistryEventsShareTheFateOfTheirCause(t *testing.T) {
	var database string
	h := start(t, func(c *hub.Config) { database = c.DatabaseURL })
	db, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	defer func() { _ = db.Close(context.Background()) }()
	receiver, acme := hubtest.NewEndpoint(t), h.With(api.ScopeAdmin, "acme")
	for _, event := range []string{api.EventPublished, api.EventStateChanged, api.EventRolloutEnded} {
		observe(acme, event, receiver)
	}

	h.Publish(hubtest.Manifest("other/pay"))
	h.Submit(hubtest.Manifest("acme/pay"), "dry_run=true").Want(http.StatusOK)
	h.Publish(hubtest.Manifest("acme/pay"))
	h.Submit(hubtest.Manifest("acme/pay")).Want(http.StatusOK)
	h.Publish(hubtest.Manifest("acme/pay@1.1.0"), "canary=10")
	h.Put("/v1/skills/acme/pay/rollout", api.RolloutChange{Version: "1.1.0", Percent: 100}).Want(http.StatusOK)
	h.Put("/v1/skills/acme/pay/state", `{"state": "deprecated"}`).Want(http.StatusOK)

	// This publish fails as it commits, after its delivery was queued.
	_, err = db.Exec(t.Context(), `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE cannot_connect_now; END';
		CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON versions INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`)
	require.NoError(t, err)
	h.Submit(hubtest.Manifest("acme/lost")).Refused(api.CodeUnavailable)

	var queued int
	require.NoError(t, db.QueryRow(t.Context(), "SELECT count(*) FROM river_job WHERE kind = 'delivery'").Scan(&queued))
	var told []string
	for _, event := range await(t, receiver, queued) {
		told = append(told, event.Event+" "+event.Skill.ID+"@"+event.Skill.Version)
	}
	assert.ElementsMatch(t, []string{
		"skill_published acme/pay@1.0.0", "skill_published acme/pay@1.1.0", "rollout_ended acme/pay@1.1.0", "skill_state_changed acme/pay@1.1.0",
	}, told)
}
