//go:build e2e

package schedule_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

// The first 80 ticks are a backlog: the test moves the stored next tick back, which
// is all that an outage of 80 seconds leaves behind. The last 20 come in real time.
func TestE2EAHundredTicksSurviveKills(t *testing.T) {
	const ticks, backlog = 100, 80
	database, skill := pgtest.Database(t), hubtest.NewEndpoint(t)
	receiver := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, "{}"))
	options := hubproc.Options{
		Flags: []string{"--database-url", database, "--endpoint-allow", "127.0.0.1", "--max-scheduled-runs", "12", "--rate-limit", "0"},
		Env:   []string{"SKILLSHUB_ADMIN_TOKEN=" + hubtest.AdminToken},
	}
	victim := hubproc.Start(t, options)
	admin := client.New(victim.URL, hubtest.AdminToken)
	_, err := admin.Publish(t.Context(), hubtest.Manifest("acme/report").With("endpoint", skill.URL).With("timeout_ms", 30_000).JSON(), api.PublishOptions{})
	require.NoError(t, err)
	skill.Play(func(w http.ResponseWriter, call hubtest.Call) {
		time.Sleep(time.Second) // work for a kill to cut short
		hubtest.Echo(w, call)
	})
	saved, err := admin.PutSchedule(t.Context(), "job", api.Schedule{
		Cron: "@every 1s", Skill: "acme/report", Params: json.RawMessage(`{"text": "{{now}}"}`), Notify: &api.Notify{URL: receiver.URL},
		Coalesce: new(false), MisfireGraceTime: api.Seconds(time.Hour), MaxInstances: 12, Retries: 3,
	})
	require.NoError(t, err)
	first := saved.NextRuns[0].Add(-backlog * time.Second)
	last := first.Add((ticks - 1) * time.Second)
	conn, err := pgx.Connect(t.Context(), database)
	require.NoError(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	_, err = conn.Exec(t.Context(), "UPDATE schedules SET next_tick = $1", first)
	require.NoError(t, err)

	// Alone so far, the victim is sure to hold these calls.
	awaitCalls(t, skill, 1)
	victim.Kill()
	admin = client.New(hubproc.Start(t, options).URL, hubtest.AdminToken)
	kills := 1
	for ; time.Now().Before(last); kills++ {
		victim.Restart()
		awaitCalls(t, skill, len(scheduled(skill))+1+kills%3)
		victim.Kill()
	}

	var runs []api.Run
	hubtest.Eventually(t, "every run has ended", func() bool {
		runs = slices.DeleteFunc(history(t, admin, "job"), func(run api.Run) bool { return run.ScheduledAt.After(last) })
		return len(runs) >= ticks && !slices.ContainsFunc(runs, func(run api.Run) bool { return run.FinishedAt == nil })
	})
	require.Len(t, runs, ticks)
	executed := map[any]int{}
	for _, call := range scheduled(skill) {
		executed[call.Context["run_id"]]++
	}
	ids, unknown, slowest := map[string]bool{}, 0, time.Duration(0)
	for i, run := range runs {
		ids[run.RunID] = true
		assert.WithinDuration(t, first.Add(time.Duration(i)*time.Second), run.ScheduledAt, 0)
		if run.Status == api.RunUnknown {
			unknown, slowest = unknown+1, max(slowest, run.FinishedAt.Sub(*run.StartedAt))
			assert.EqualValues(t, api.CodeOutcomeUnknown, run.Code)
			assert.LessOrEqual(t, executed[run.RunID], 1)
		} else {
			assert.Equal(t, []any{api.RunSucceeded, 1}, []any{run.Status, executed[run.RunID]}, "%+v", run)
		}
	}
	assert.Len(t, ids, ticks)
	assert.Positive(t, unknown)

	// A delivery that a kill interrupts waits minutes for its rescue, so count those made.
	var made, distinct int
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT count(*), count(DISTINCT args->>'id') FROM river_job
		WHERE kind = 'delivery' AND replace(args->>'id', 'msg_', 'run_') = ANY ($1)`, slices.Collect(maps.Keys(ids))).Scan(&made, &distinct))
	assert.Equal(t, []int{ticks, ticks}, []int{made, distinct})
	t.Logf("%d kills: %d runs succeeded and %d are unknown, the slowest of those %s after its start", kills, ticks-unknown, unknown, slowest.Round(100*time.Millisecond))
}
