package usage_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestCallLogIsFilteredAndPrivate(t *testing.T) {
	h := calltest.Start(t)
	h.Publish(calltest.Acting("acme/echo"))
	h.Publish(calltest.Acting("other/echo"))
	agent := h.With(api.ScopeInvoke)
	first := calltest.Served(t, calltest.Post(agent, "acme/echo", calltest.Numbered("r1")))
	calltest.Served(t, calltest.Post(agent, "other/echo", calltest.Numbered("r2")))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/echo", `{"request_id": "r3"}`), api.CodeInvalidParam)

	assert.Equal(t, []string{"r3", "r2", "r1"}, calltest.Logged(h.Caller, ""))
	assert.Equal(t, []string{"r3", "r1"}, calltest.Logged(h.Caller, "skill=ACME/echo"))
	assert.Equal(t, []string{"r1"}, calltest.Logged(h.Caller, "trace_id="+first.TraceID))
	assert.Equal(t, []string{"r2", "r1"}, calltest.Logged(agent, ""))
	assert.Equal(t, []string{"r2"}, calltest.Logged(h.With(api.ScopeAdmin, "other"), ""))
	assert.Empty(t, calltest.Logged(h.With(api.ScopePublish, "acme"), "request_id=r1"))
	h.Anonymous().Get("/v1/calls").Refused(api.CodeUnauthorized)
	page := hubtest.Decode[api.Page[api.Call]](h.Get("/v1/calls?limit=2"))
	assert.Equal(t, []string{"r1"}, calltest.Logged(h.Caller, "cursor="+*page.NextCursor))

	rows := hubtest.Items[api.Call](agent, "/v1/calls?request_id=r1")
	require.Len(t, rows, 1)
	row := rows[0]
	assert.Equal(t, []any{agent.TokenID, "acme/echo", "1.0.0", api.StatusOK, 200}, []any{row.Caller, row.Skill, row.Version, row.Status, row.HTTPStatus})
	assert.Positive(t, row.DurationMS)
	assert.Len(t, row.Attempts, 1)
	assert.Empty(t, row.Params)

	open := h.Join(calltest.With(gateway.Settings{LogParams: true}))
	calltest.Served(t, calltest.Post(open.Caller, "acme/echo", calltest.Numbered("r4")))
	open.Stop()
	assert.JSONEq(t, `{"text": "hello"}`, string(hubtest.Items[api.Call](h.Caller, "/v1/calls?request_id=r4")[0].Params))
}

func TestPruningSparesWhatARepeatNeeds(t *testing.T) {
	h := calltest.Start(t, calltest.With(gateway.Settings{Retention: time.Hour}))
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/jobs/1", 0))
	path := "/v1/tasks/" + calltest.Expect(t, calltest.Post(h.Caller, "acme/long", calltest.Numbered("r1")), http.StatusAccepted, "").TaskID
	endpoint.Play(calltest.Done)
	hubtest.Eventually(t, "the task's end is logged", func() bool { return len(calltest.Logged(h.Caller, "")) == 2 })
	pruneAfter := func(wait time.Duration) {
		h.Clock.Advance(wait)
		require.NoError(t, h.Replica.API.Gateway.Prune(t.Context()))
	}
	pruneAfter(59 * time.Minute)
	assert.Len(t, calltest.Logged(h.Caller, ""), 2)
	pruneAfter(2 * time.Minute)
	assert.Empty(t, calltest.Logged(h.Caller, ""))
	assert.True(t, calltest.Expect(t, calltest.Post(h.Caller, "acme/long", calltest.Numbered("r1")), http.StatusAccepted, "").Replayed)
	h.Get(path).Want(http.StatusOK)
	pruneAfter(2 * hubtest.Day)
	h.Get(path).Refused(api.CodeNotFound)
}

func TestCallsFeedHealthAndTheSweeper(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Idempotent("acme/used"))
	calltest.Serve(t, h, calltest.Idempotent("acme/idle"))
	calltest.Serve(t, h, calltest.Idempotent("acme/broken")).Play(calltest.Crash)
	h.Clock.Advance(57 * hubtest.Day)
	for range 3 {
		h.Clock.Advance(hubtest.Day)
		calltest.Served(t, calltest.Post(h.Caller, "acme/used", calltest.Hello))
		calltest.Refused(t, calltest.Post(h.Caller, "acme/used", nil), api.CodeInvalidParam)
		for range 7 {
			calltest.Post(h.Caller, "acme/broken", calltest.Hello).Want(http.StatusBadGateway)
		}
		calltest.HealthOf(h, "acme/used")
	}
	used, broken := calltest.HealthOf(h, "acme/used"), calltest.HealthOf(h, "acme/broken")
	assert.Equal(t, []any{int64(0), new(1.0), new(0.0)}, []any{used.Refusals, used.SuccessRate, broken.SuccessRate})
	assert.NotNil(t, used.P50MS)

	h.Post("/v1/admin/sweep", nil).Want(http.StatusOK)
	assert.Equal(t, api.StateActive, h.Skill("acme/used").State)
	assert.Contains(t, h.Skill("acme/broken").StateReason, "failing")
	assert.Equal(t, api.StateZombie, h.Skill("acme/idle").State)
	calltest.Served(t, calltest.Post(h.Caller, "acme/idle", calltest.Hello))
	hubtest.Eventually(t, "the zombie revives", func() bool { return h.Skill("acme/idle").State == api.StateActive })
}
