package gateway_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/hubtest"
)

// logged returns the request ids in the call log. Reading it writes the replica's journal.
func logged(c *hubtest.Caller, query string) (ids []string) {
	for _, call := range hubtest.Items[api.Call](c, "/v1/calls?"+query) {
		ids = append(ids, call.RequestID)
	}
	return ids
}

func healthOf(h *hubtest.Hub, id string) api.Health {
	logged(h.Caller, "limit=1")
	return h.Skill(id).Health
}

func TestCallLogIsFilteredAndPrivate(t *testing.T) {
	h := start(t)
	h.Publish(acting("acme/echo"))
	h.Publish(acting("other/echo"))
	agent := h.With(api.ScopeInvoke)
	first := served(t, post(agent, "acme/echo", numbered("r1")))
	served(t, post(agent, "other/echo", numbered("r2")))
	refused(t, post(h.Caller, "acme/echo", `{"request_id": "r3"}`), api.CodeInvalidParam)

	assert.Equal(t, []string{"r3", "r2", "r1"}, logged(h.Caller, ""))
	assert.Equal(t, []string{"r3", "r1"}, logged(h.Caller, "skill=ACME/echo"))
	assert.Equal(t, []string{"r1"}, logged(h.Caller, "trace_id="+first.TraceID))
	assert.Equal(t, []string{"r2", "r1"}, logged(agent, ""))
	assert.Equal(t, []string{"r2"}, logged(h.With(api.ScopeAdmin, "other"), ""))
	assert.Empty(t, logged(h.With(api.ScopePublish, "acme"), "request_id=r1"))
	h.Anonymous().Get("/v1/calls").Refused(api.CodeUnauthorized)
	page := hubtest.Decode[api.Page[api.Call]](h.Get("/v1/calls?limit=2"))
	assert.Equal(t, []string{"r1"}, logged(h.Caller, "cursor="+*page.NextCursor))

	rows := hubtest.Items[api.Call](agent, "/v1/calls?request_id=r1")
	require.Len(t, rows, 1)
	row := rows[0]
	assert.Equal(t, []any{agent.TokenID, "acme/echo", "1.0.0", api.StatusOK, 200}, []any{row.Caller, row.Skill, row.Version, row.Status, row.HTTPStatus})
	assert.Positive(t, row.DurationMS)
	assert.Len(t, row.Attempts, 1)
	assert.Empty(t, row.Params)

	open := h.Join(with(gateway.Settings{LogParams: true}))
	served(t, post(open.Caller, "acme/echo", numbered("r4")))
	open.Stop()
	assert.JSONEq(t, `{"text": "hello"}`, string(hubtest.Items[api.Call](h.Caller, "/v1/calls?request_id=r4")[0].Params))
}

func TestPruningSparesWhatARepeatNeeds(t *testing.T) {
	h := start(t, with(gateway.Settings{Retention: time.Hour}))
	endpoint := serve(t, h, acting("acme/long")).Play(working("/jobs/1", 0))
	path := "/v1/tasks/" + expect(t, post(h.Caller, "acme/long", numbered("r1")), http.StatusAccepted, "").TaskID
	endpoint.Play(done)
	hubtest.Eventually(t, "the task's end is logged", func() bool { return len(logged(h.Caller, "")) == 2 })
	pruneAfter := func(wait time.Duration) {
		h.Clock.Advance(wait)
		require.NoError(t, h.Replica.API.Gateway.Prune(t.Context()))
	}
	pruneAfter(59 * time.Minute)
	assert.Len(t, logged(h.Caller, ""), 2)
	pruneAfter(2 * time.Minute)
	assert.Empty(t, logged(h.Caller, ""))
	assert.True(t, expect(t, post(h.Caller, "acme/long", numbered("r1")), http.StatusAccepted, "").Replayed)
	h.Get(path).Want(http.StatusOK)
	pruneAfter(2 * hubtest.Day)
	h.Get(path).Refused(api.CodeNotFound)
}

func TestCallsFeedHealthAndTheSweeper(t *testing.T) {
	h := start(t)
	serve(t, h, idempotent("acme/used"))
	serve(t, h, idempotent("acme/idle"))
	serve(t, h, idempotent("acme/broken")).Play(crash)
	h.Clock.Advance(57 * hubtest.Day)
	for range 3 {
		h.Clock.Advance(hubtest.Day)
		served(t, post(h.Caller, "acme/used", hello))
		refused(t, post(h.Caller, "acme/used", nil), api.CodeInvalidParam)
		for range 7 {
			post(h.Caller, "acme/broken", hello).Want(http.StatusBadGateway)
		}
		healthOf(h, "acme/used")
	}
	used, broken := healthOf(h, "acme/used"), healthOf(h, "acme/broken")
	assert.Equal(t, []any{int64(3), new(1.0), new(0.0)}, []any{used.Refusals, used.SuccessRate, broken.SuccessRate})
	assert.NotNil(t, used.P50MS)

	h.Post("/v1/admin/sweep", nil).Want(http.StatusOK)
	assert.Equal(t, api.StateActive, h.Skill("acme/used").State)
	assert.Contains(t, h.Skill("acme/broken").StateReason, "failing")
	assert.Equal(t, api.StateZombie, h.Skill("acme/idle").State)
	served(t, post(h.Caller, "acme/idle", hello))
	hubtest.Eventually(t, "the zombie revives", func() bool { return h.Skill("acme/idle").State == api.StateActive })
}
