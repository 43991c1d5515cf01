package schedule_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
)

func audited(h *hubtest.Hub) (actions []string) {
	for _, entry := range hubtest.Items[api.AuditEntry](h.Caller, "/v1/audit") {
		if action, ours := strings.CutPrefix(entry.Action, "schedule_"); ours {
			actions = append([]string{action}, actions...)
		}
	}
	return actions
}

func TestPutFillsDefaultsAndPreviews(t *testing.T) {
	h := start(t, func(c *hub.Config) { c.Schedules.Timezone, _ = time.LoadLocation("Asia/Shanghai") })
	h.Put("/v1/schedules/daily?dry_run=true", spec(nil)).Want(http.StatusOK)
	h.Get("/v1/schedules/daily").Refused(api.CodeNotFound)

	saved := put(h.Caller, "daily", fields{"cron": "0 8 * * *", "notify": h.Endpoint.URL})
	assert.Equal(t, []any{"Asia/Shanghai", true, api.Seconds(300 * time.Second), 1}, []any{saved.Timezone, *saved.Coalesce, saved.MisfireGraceTime, saved.MaxInstances})
	assert.Equal(t, "2030-03-02T08:00:00+08:00", saved.NextRuns[0].Format(time.RFC3339))
	assert.Contains(t, saved.Secret, "whsec_")
	assert.Empty(t, hubtest.Items[api.Schedule](h.Caller, "/v1/schedules")[0].Secret)
	assert.Equal(t, saved, hubtest.Decode[api.Schedule](h.Put("/v1/schedules/daily", saved).Want(http.StatusOK)), "what was read can be sent back")

	require.NoError(t, h.Client.DeleteSchedule(t.Context(), "daily"))
	assert.Equal(t, []string{"put", "put", "delete"}, audited(h))
}

func TestPutRefuses(t *testing.T) {
	h := start(t)
	h.Put("/v1/schedules/Bad:Name", spec(fields{
		"cron": "0 0 30 2 *", "timezone": "Mars/Olympus", "params": fields{"text": "{{yesteday}}"}, "context": fields{"run_id": "x"},
		"max_instances": -1, "retries": 99, "misfire_grace_time": 0.1, "notify": fields{"url": "nowhere", "on": "never"},
	})).Refused(api.CodeInvalidRequest, "/name", "/cron", "/timezone", "/params", "/context/run_id", "/max_instances", "/retries", "/misfire_grace_time", "/notify/url", "/notify/on")
	h.Put("/v1/schedules/a", spec(fields{"params": fields{"text": 7}})).Refused(api.CodeInvalidRequest, "/params/text")
	h.Put("/v1/schedules/a", spec(fields{"params": fields{"text": strings.Repeat("x", 70_000)}})).Refused(api.CodeInvalidRequest, "/params")
	h.Put("/v1/schedules/a", spec(fields{"skill": "acme/none"})).Want(http.StatusNotFound)
	h.With(api.ScopeRead).Put("/v1/schedules/a", spec(nil)).Refused(api.CodeForbidden)
}

func TestAScheduleIsItsCreatorsAndItsAdmins(t *testing.T) {
	h := start(t)
	owner, admin := h.With(api.ScopeInvoke), h.With(api.ScopeAdmin, "acme")
	put(owner, "job", nil)
	for _, stranger := range []*hubtest.Caller{h.With(api.ScopeInvoke, "acme"), h.With(api.ScopeAdmin, "other")} {
		assert.Equal(t, `the name "job" is taken: choose another`, stranger.Put("/v1/schedules/job", spec(nil)).Refused(api.CodeConflict).Detail)
		stranger.Get("/v1/schedules/job/runs").Refused(api.CodeNotFound)
		stranger.Post("/v1/schedules/job/runs", nil).Refused(api.CodeNotFound)
		stranger.Delete("/v1/schedules/job").Refused(api.CodeNotFound)
		assert.Empty(t, hubtest.Items[api.Schedule](stranger, "/v1/schedules"))
	}
	assert.Len(t, hubtest.Items[api.Schedule](admin, "/v1/schedules"), 1)
	assert.Equal(t, admin.TokenID, put(admin, "job", nil).Creator)
	owner.Get("/v1/schedules/job").Refused(api.CodeNotFound)
}

func TestPauseMakesNoCatchUp(t *testing.T) {
	h := start(t)
	release := stall(t, h.Endpoint)
	put(h.Caller, "job", fields{"coalesce": false, "misfire_grace_time": "1d"})
	h.Clock.Advance(2 * time.Minute)
	await(t, h.Caller, "job", api.RunRunning, api.RunQueued)
	paused, err := h.Client.PauseSchedule(t.Context(), "job")
	require.NoError(t, err)
	assert.Equal(t, api.SchedulePaused, paused.State)
	release()

	h.Clock.Advance(time.Hour)
	assert.True(t, runNow(h.Caller, "job").Manual)
	await(t, h.Caller, "job", api.RunSucceeded, api.RunSkipped, api.RunSucceeded)
	_, err = h.Client.ResumeSchedule(t.Context(), "job")
	require.NoError(t, err)
	h.Clock.Advance(time.Minute)
	runs := await(t, h.Caller, "job", api.RunSucceeded, api.RunSkipped, api.RunSucceeded, api.RunSucceeded)
	assert.WithinDuration(t, h.Clock.Now(), runs[3].ScheduledAt, 0)
	assert.Equal(t, []string{"put", "pause", "run", "resume"}, audited(h))
}

func TestLosingTheTokenStopsASchedule(t *testing.T) {
	for _, fate := range []string{"was revoked", "has expired"} {
		t.Run(fate, func(t *testing.T) {
			h := start(t)
			token, err := h.Client.CreateToken(t.Context(), api.TokenRequest{Name: "bot", Scopes: []api.Scope{api.ScopeInvoke}, ExpiresIn: api.Duration(time.Hour)})
			require.NoError(t, err)
			receiver := hubtest.NewEndpoint(t)
			put(h.As(token.Token), "job", fields{"cron": "@every 2h", "notify": receiver.URL})
			if fate == "was revoked" {
				require.NoError(t, h.Client.RevokeToken(t.Context(), token.ID))
			} else {
				h.Clock.Advance(2 * time.Hour)
			}
			stopped, err := h.Client.Schedule(t.Context(), "job")
			require.NoError(t, err)
			assert.Equal(t, api.ScheduleStopped, stopped.State)
			assert.Contains(t, stopped.StateReason, `"bot" `+fate)
			assert.Empty(t, stopped.NextRuns)
			h.Post("/v1/schedules/job/runs", nil).Refused(api.CodeConflict)

			hubtest.Eventually(t, "the stop is announced", func() bool { return len(receiver.Calls()) == 1 })
			assert.Contains(t, string(receiver.Calls()[0].Body), api.EventScheduleStopped)
			assert.Equal(t, []string{"put", "stop"}, audited(h))
			assert.Empty(t, history(t, h.Client, "job"))
			assert.Equal(t, api.ScheduleActive, put(h.Caller, "job", nil).State)
		})
	}
}

func TestAScheduledZombieIsNotRetired(t *testing.T) {
	h := start(t)
	put(h.Caller, "job", fields{"cron": "@yearly"})
	sweepAfter := func(days int) []api.Transition {
		h.Clock.Advance(time.Duration(days) * hubtest.Day)
		return hubtest.Decode[api.Sweep](h.Post("/v1/admin/sweep", "{}").Want(http.StatusOK)).Changes
	}
	assert.Equal(t, api.StateZombie, sweepAfter(70)[0].To)
	assert.Empty(t, sweepAfter(40))
	h.Delete("/v1/schedules/job").Want(http.StatusNoContent)
	assert.Equal(t, api.StateRetired, sweepAfter(1)[0].To)
}

func TestAPluginsJobKeepsItsStateOverAnUpgrade(t *testing.T) {
	h := start(t)
	service := h.Replica.API.Schedules
	admin, err := service.Auth.Authenticate(hubtest.AdminToken)
	require.NoError(t, err)
	job := api.Schedule{Name: "weekly", Cron: "@every 1h", Skill: "acme/report", Params: []byte(`{"text": "{{date}}"}`), Notify: &api.Notify{URL: h.Endpoint.URL}}
	assert.Empty(t, service.CheckJob(job, nil, admin))
	assert.Equal(t, "/skill", service.CheckJob(api.Schedule{Cron: "@daily", Skill: "acme/none"}, nil, access.System("test"))[0].Pointer)
	replace := func(version string, jobs ...api.Schedule) []api.Schedule {
		require.NoError(t, service.Store.Write(t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
			return service.ReplaceJobs(ctx, tx, admin, "acme/kit@"+version, jobs)
		}))
		return hubtest.Items[api.Schedule](h.Caller, "/v1/schedules")
	}
	before := replace("1.0.0", job)[0]
	runNow(h.Caller, "acme:kit:weekly")
	h.Clock.Advance(time.Minute)
	before.Plugin = "acme/kit@2.0.0"
	assert.Equal(t, []api.Schedule{before}, replace("2.0.0", job))
	await(t, h.Caller, "acme:kit:weekly", api.RunSucceeded)
	h.Delete("/v1/schedules/acme:kit:weekly").Refused(api.CodeConflict)
	h.Get("/v1/schedules/acme%3Akit%3Aweekly").Want(http.StatusOK)
	assert.Empty(t, replace("2.0.0"))
}
