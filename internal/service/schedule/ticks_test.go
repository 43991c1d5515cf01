package schedule_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

func oneSlot(c *hub.Config) { c.Schedules.MaxRuns = 1 }

func TestATickRunsOnceAndNotifies(t *testing.T) {
	h := start(t)
	h.Join()
	receiver := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, "{}"))
	put(h.Caller, "job", fields{
		"cron": "0 7 * * *", "timezone": "Asia/Shanghai", "params": fields{"text": "{{yesterday}}"}, "context": fields{"action": "send"}, "notify": receiver.URL,
	})
	h.Clock.Advance(11 * time.Hour)
	run := await(t, h.Caller, "job", api.RunSucceeded)[0]
	assert.JSONEq(t, `{"text": "2030-03-01"}`, string(run.Result))

	calls := scheduled(h.Endpoint)
	require.Len(t, calls, 1)
	assert.Equal(t, run.RequestID, calls[0].RequestID)
	assert.Subset(t, calls[0].Context, fields{"source": "cron", "job": "job", "scheduled_at": "2030-03-02T07:00:00+08:00", "run_id": run.RunID, "action": "send"})

	hubtest.Eventually(t, "the webhook hears", func() bool { return len(receiver.Calls()) > 0 })
	var notice api.RunNotice
	require.NoError(t, json.Unmarshal(receiver.Calls()[0].Body, &notice))
	assert.Equal(t, api.RunNotice{Event: api.EventRunEnded, Job: "job", Skill: "acme/report", Run: &run}, notice)
	assert.NotEmpty(t, receiver.Calls()[0].Request.Header.Get("Webhook-Signature"))
}

func TestTicksAfterAnOutage(t *testing.T) {
	h := start(t)
	receiver := hubtest.NewEndpoint(t)
	onFailure := fields{"url": receiver.URL, "on": api.NotifyFailure}
	put(h.Caller, "coalesced", fields{"notify": onFailure})
	put(h.Caller, "each", fields{"coalesce": false, "misfire_grace_time": 100})
	put(h.Caller, "late", fields{"cron": "30 12 * * *", "notify": onFailure})
	h.Clock.Advance(time.Hour)

	assert.Equal(t, 59, await(t, h.Caller, "coalesced", api.RunSucceeded)[0].Coalesced)
	assert.Equal(t, 57, await(t, h.Caller, "each", api.RunMissed, api.RunSucceeded, api.RunSucceeded)[0].Coalesced)
	await(t, h.Caller, "late", api.RunMissed)
	hubtest.Eventually(t, "the webhook hears", func() bool { return len(receiver.Calls()) > 0 })
	assert.Contains(t, string(receiver.Calls()[0].Body), `"status":"missed"`)
	assert.Len(t, scheduled(h.Endpoint), 3)
}

func TestTicksThatMeetARunAreSkippedOrQueued(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.Schedules.MaxRuns = 10 })
	release := stall(t, h.Endpoint)
	put(h.Caller, "skips", nil)
	put(h.Caller, "queues", fields{"coalesce": false})
	put(h.Caller, "pair", fields{"coalesce": false, "max_instances": 2})
	h.Clock.Advance(time.Minute)
	await(t, h.Caller, "skips", api.RunRunning)
	h.Clock.Advance(time.Minute)
	await(t, h.Caller, "skips", api.RunRunning, api.RunSkipped)
	h.Clock.Advance(time.Minute)
	await(t, h.Caller, "pair", api.RunRunning, api.RunRunning, api.RunQueued)
	await(t, h.Caller, "queues", api.RunRunning, api.RunQueued, api.RunQueued)
	assert.Equal(t, 1, await(t, h.Caller, "skips", api.RunRunning, api.RunSkipped)[1].Coalesced)

	release()
	await(t, h.Caller, "queues", api.RunSucceeded, api.RunSucceeded, api.RunSucceeded)
	var order []any
	for _, call := range scheduled(h.Endpoint) {
		if call.Context["job"] == "queues" {
			order = append(order, call.Context["scheduled_at"])
		}
	}
	assert.Equal(t, []any{"2030-03-01T12:01:00Z", "2030-03-01T12:02:00Z", "2030-03-01T12:03:00Z"}, order)
}

func TestWaitingUnderTheCapIsNoMisfire(t *testing.T) {
	h := start(t, oneSlot)
	other := h.Join(oneSlot)
	release := stall(t, h.Endpoint)
	put(h.Caller, "hog", fields{"cron": "@yearly"})
	runNow(h.Caller, "hog")
	awaitCalls(t, h.Endpoint, 1)

	put(other.Caller, "job", fields{"cron": "@hourly", "misfire_grace_time": 1})
	h.Clock.Advance(time.Hour)
	await(t, other.Caller, "job", api.RunQueued)
	h.Clock.Advance(time.Hour)
	awaitRuns(t, other.Caller, "job", func(runs []api.Run) bool { return len(runs) == 1 && runs[0].Coalesced == 1 })
	h.Clock.Advance(30 * time.Minute)
	assert.Len(t, scheduled(h.Endpoint), 1)
	release()
	await(t, other.Caller, "job", api.RunSucceeded)
}

func TestTheQueueAndTheHistoryAreBounded(t *testing.T) {
	h := start(t)
	release := stall(t, h.Endpoint)
	put(h.Caller, "job", fields{"cron": "@every 1s", "coalesce": false, "misfire_grace_time": "1d"})
	h.Clock.Advance(time.Hour)
	awaitCalls(t, h.Endpoint, 1)
	runs := history(t, h.Client, "job")
	require.Len(t, runs, 1001)
	assert.Equal(t, []any{api.RunSkipped, 2599}, []any{runs[1000].Status, runs[1000].Coalesced})
	manual := runNow(h.Caller, "job")
	h.Post("/v1/schedules/job/runs", nil).Refused(api.CodeConflict)

	h.Put("/v1/schedules/job/pause", nil).Want(http.StatusOK)
	release()
	awaitRuns(t, h.Caller, "job", func(runs []api.Run) bool {
		return len(runs) == 1000 && runs[999].RunID == manual.RunID && runs[999].Status == api.RunSucceeded
	})
}
