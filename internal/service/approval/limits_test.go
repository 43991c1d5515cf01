package approval_test

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func callOfSize(bytes int) string {
	return `{"params": {"text": "` + strings.Repeat("x", bytes) + `"}}`
}

func TestListsAndPollsDoNotLoadLargeCalls(t *testing.T) {
	first := calltest.Start(t)
	endpoint := calltest.Serve(t, first, calltest.Dangerous(calltest.Acting("acme/wipe")))
	agent := first.With(api.ScopeInvoke)
	large := calltest.TaskOf(t, calltest.Post(agent, "acme/wipe", callOfSize(1<<20)))
	calltest.TaskOf(t, calltest.Post(agent, "acme/wipe", `{"params": {"text": "hi"}, "context": {"n": [9007199254740993]}}`))
	first.Stop()
	h, bytesRead := first.JoinMetered()

	var list *hubtest.Reply
	assert.Less(t, bytesRead(func() {
		list = h.Get("/v1/approvals").Want(http.StatusOK)
		_, err := h.Replica.API.Approvals.Poll(t.Context(), large)
		require.NoError(t, err)
	}), 256<<10)
	require.Less(t, len(list.Body), 4<<10)
	listed := hubtest.Decode[api.Page[api.Approval]](list).Items
	assert.JSONEq(t, `{"text": "hi"}`, string(listed[0].Params))
	assert.Contains(t, string(list.Body), `"n":[9007199254740993]`)
	assert.Equal(t, 1, strings.Count(string(list.Body), `"omitted":true`))

	whole := hubtest.Decode[api.Approval](h.Get("/v1/approvals/" + large).Want(http.StatusOK))
	assert.Greater(t, len(whole.Params), 1<<20)
	assert.Equal(t,
		[]any{whole.Skill, whole.Version, whole.Caller, whole.CallerName, whole.Hook, whole.CreatedAt},
		[]any{listed[1].Skill, listed[1].Version, listed[1].Caller, listed[1].CallerName, listed[1].Hook, listed[1].CreatedAt})

	calltest.Decide(h.Caller, large, api.DecisionApprove).Want(http.StatusOK)
	assert.Equal(t, api.StatusOK, calltest.Outcome(t, h.Caller, large).Status)
	assert.Greater(t, len(calltest.Invoked(endpoint)[0].Params), 1<<20)
}

func TestACallerMayParkOnlySoMuch(t *testing.T) {
	for name, c := range map[string]struct{ size, fit int }{"many calls": {1, 200}, "large calls": {4<<20 - 100, 16}} {
		t.Run(name, func(t *testing.T) {
			h := calltest.Start(t)
			calltest.Serve(t, h, calltest.Dangerous(calltest.Acting("acme/wipe")))
			greedy, body := h.With(api.ScopeInvoke), callOfSize(c.size)
			first := calltest.TaskOf(t, calltest.Post(greedy, "acme/wipe", body))
			var parked atomic.Int32
			var senders sync.WaitGroup
			for range 4 {
				senders.Go(func() {
					for range c.fit/4 + 1 {
						if calltest.Post(greedy, "acme/wipe", body).Status == http.StatusAccepted {
							parked.Add(1)
						}
					}
				})
			}
			senders.Wait()
			require.EqualValues(t, c.fit, 1+parked.Load())

			refused := calltest.Refused(t, calltest.Post(greedy, "acme/wipe", calltest.Numbered("r1")), api.CodeQuotaExceeded)
			assert.Contains(t, refused.Message, "waiting for approval")
			calltest.TaskOf(t, calltest.Post(h.With(api.ScopeInvoke), "acme/wipe", calltest.Hello))
			calltest.Decide(h.Caller, first, api.DecisionReject).Want(http.StatusOK)
			calltest.TaskOf(t, calltest.Post(greedy, "acme/wipe", calltest.Numbered("r1")))
		})
	}
}
