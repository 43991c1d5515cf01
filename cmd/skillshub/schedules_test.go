package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestScheduleCommands(t *testing.T) {
	t.Parallel()
	dir := dataDir(t)
	shell := environment{"SKILLSHUB_URL=" + startHub(t, nil, "--demo", "--data-dir", dir, "--timezone", "Asia/Shanghai").url, "SKILLSHUB_DATA_DIR=" + dir}
	saved := runJSON[api.Schedule](t, shell, 0, "schedule", "set", "digest", "--cron", "@yearly", "--skill", "text/summarize_article",
		"-p", `{"text": "Bees made honey on {{yesterday}}."}`, "--no-coalesce")
	assert.Equal(t, "Asia/Shanghai", saved.Timezone)
	assert.False(t, *saved.Coalesce)

	assert.Equal(t, api.SchedulePaused, runJSON[api.Schedule](t, shell, 0, "schedule", "pause", "digest").State)
	run := runJSON[api.Run](t, shell, 0, "schedule", "run", "digest")
	hubtest.Eventually(t, "the run succeeds", func() bool {
		return runJSON[[]api.Run](t, shell, 0, "schedule", "runs", "digest")[0].Status == api.RunSucceeded
	})
	for _, step := range [][]string{
		{run.RunID, "runs", "digest"}, {"active", "resume", "digest"}, {"-01-01 00:00:00 +08:00", "show", "digest"}, {"@yearly", "list"}, {"Deleted", "delete", "digest"},
		{"Sun 2030-03-31 03:00:00 +02:00\nMon 2030-04-01 02:30:00 +02:00\n", "preview", "30 2 * * *", "--timezone", "Europe/Berlin", "--from", "2030-03-30T12:00:00Z"},
	} {
		stdout, _ := shell.run(t, 0, append([]string{"schedule"}, step[1:]...)...)
		assert.Contains(t, stdout, step[0])
	}
	_, stderr := shell.run(t, 2, "serve", "--timezone", "Mars/Olympus")
	assert.Contains(t, stderr, "IANA")
}
