package schedule_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/testkit/hubtest"
)

func awaitRetry(t *testing.T, h *hubtest.Hub, name string, attempts int) {
	t.Helper()
	awaitRuns(t, h.Caller, name, func(runs []api.Run) bool { return runs[0].Status == api.RunQueued && runs[0].Attempts == attempts })
}

func TestOnlyASafeCallIsRetried(t *testing.T) {
	h := start(t)
	gone := hubtest.NewEndpoint(t).Play(func(w http.ResponseWriter, call hubtest.Call) {
		w.Header().Set("Connection", "close")
		hubtest.Echo(w, call)
	})
	h.Publish(hubtest.Manifest("acme/gone").With("endpoint", gone.URL))
	h.Publish(hubtest.Manifest("acme/lookup").With("idempotent", true).With("timeout_ms", 30_000))
	gone.Close()
	h.Endpoint.Play(crash)
	for _, name := range []string{"report", "lookup", "gone"} {
		put(h.Caller, name, fields{"cron": "@yearly", "skill": "acme/" + name, "retries": 2})
		runNow(h.Caller, name)
	}
	assert.Equal(t, 1, await(t, h.Caller, "report", api.RunFailed)[0].Attempts)
	for attempt, backOff := range []time.Duration{2 * time.Second, 4 * time.Second} {
		awaitRetry(t, h, "lookup", attempt+1)
		awaitRetry(t, h, "gone", attempt+1)
		if attempt == 1 {
			h.Endpoint.Play(hubtest.Echo)
		}
		h.Clock.Advance(backOff)
	}
	assert.Equal(t, 3, await(t, h.Caller, "gone", api.RunFailed)[0].Attempts)
	run := await(t, h.Caller, "lookup", api.RunSucceeded)[0]
	assert.Empty(t, run.Code)
	requests := map[string]bool{}
	for _, call := range scheduled(h.Endpoint) {
		if call.Context["run_id"] == run.RunID {
			requests[call.RequestID] = true
		}
	}
	assert.Len(t, requests, 3)
}

func TestAParkedRunHoldsItsInstanceAndNoSlot(t *testing.T) {
	h := start(t, oneSlot)
	h.Publish(hubtest.Manifest("acme/wipe").With("category", "dangerous").With("timeout_ms", 30_000))
	put(h.With(api.ScopeInvoke), "wipe", fields{"cron": "@yearly", "skill": "acme/wipe"})
	put(h.Caller, "job", fields{"cron": "@yearly"})
	runNow(h.Caller, "wipe")
	runNow(h.Caller, "wipe")
	runNow(h.Caller, "job")
	await(t, h.Caller, "job", api.RunSucceeded)
	parked := await(t, h.Caller, "wipe", api.RunRunning, api.RunQueued)[0]

	h.Post("/v1/approvals/"+parked.TaskID, `{"decision": "approve"}`).Want(http.StatusOK)
	runs := await(t, h.Caller, "wipe", api.RunSucceeded, api.RunRunning)
	assert.JSONEq(t, `{"text": "hello"}`, string(runs[0].Result))
	assert.Equal(t, parked.RunID, scheduled(h.Endpoint)[1].Context["run_id"])
}

func TestAStoppingReplicaFinishesItsRuns(t *testing.T) {
	h := start(t)
	release := stall(t, h.Endpoint)
	put(h.Caller, "job", nil)
	runNow(h.Caller, "job")
	awaitCalls(t, h.Endpoint, 1)
	other := h.Join()
	go func() {
		for { // until the replica has begun to stop
			response, err := http.Get(h.URL + "/healthz") //nolint:noctx // it ends with the server
			if err != nil {
				release()
				return
			}
			_ = response.Body.Close()
		}
	}()
	h.Stop()
	assert.Equal(t, api.RunSucceeded, history(t, other.Client, "job")[0].Status)
}

// Each case leaves behind what a replica would that died at some point of a run.
func TestALapsedRunIsPickedUp(t *testing.T) {
	for name, c := range map[string]struct {
		claimed, revoked bool
		outage           time.Duration
		status           string
		calls            int
	}{
		"before the call":          {status: api.RunSucceeded, calls: 1},
		"before the call, revoked": {revoked: true, status: api.RunFailed},
		"during the call, revoked": {claimed: true, revoked: true, status: api.RunUnknown},
		"too long ago":             {outage: 2 * hubtest.Day, status: api.RunUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			h := start(t)
			creator, store := h.With(api.ScopeInvoke), h.Replica.API.Schedules.Store
			put(creator, "job", fields{"cron": "@yearly", "retries": 3})
			stored, err := store.Schedule(t.Context(), "job")
			require.NoError(t, err)
			if c.revoked {
				require.NoError(t, h.Client.RevokeToken(t.Context(), creator.TokenID))
			}
			if c.claimed {
				_, err := store.Claim(t.Context(), postgres.Claim{Caller: creator.TokenID, Target: "acme/report", RequestID: "run_x-1", ParamsHash: []byte{0}, Holder: "dead", At: h.Clock.Now()}, time.Hour, 0)
				require.NoError(t, err)
			}
			require.NoError(t, store.Write(t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
				_, err := tx.AddRun(ctx, postgres.Run{ScheduleID: stored.ID, Run: api.Run{RunID: "run_x", ScheduledAt: h.Clock.Now(), Status: api.RunQueued}})
				require.NoError(t, err)
				runs, err := tx.Runs(ctx, stored.ID, 100, 1)
				require.NoError(t, err)
				run := runs[0]
				run.Attempts, run.AttemptAt, run.Holder = 1, h.Clock.Now().Add(-c.outage), "dead"
				run.Call = postgres.RunCall{Job: "job", Creator: creator.TokenID, Skill: "acme/report", Params: stored.Params}
				return tx.StartRun(ctx, run, 0)
			}))
			assert.Equal(t, "run_x-1", await(t, h.Caller, "job", c.status)[0].RequestID)
			assert.Len(t, scheduled(h.Endpoint), c.calls)
		})
	}
}
