//go:build e2e

package plugin_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

// example returns the plugin that the docs ship, aimed at a test's own receiver.
func example(t *testing.T, receiver *hubtest.Endpoint, replacements ...string) files {
	t.Helper()
	folder, read := os.DirFS("../../../docs/examples/weekly-report"), files{}
	edit := strings.NewReplacer(append(replacements, "http://127.0.0.1:9000", receiver.URL)...)
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		read[path] = edit.Replace(string(content))
		return err
	}))
	return read
}

func arrivals(receiver *hubtest.Endpoint, path string) (calls []hubtest.Call) {
	for _, call := range receiver.Calls() {
		if call.Request.URL.Path == path {
			calls = append(calls, call)
		}
	}
	return calls
}

func newReceiver(t *testing.T) *hubtest.Endpoint {
	t.Helper()
	return hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, "{}"))
}

func TestE2ETheExampleRunsWithNobodyAsking(t *testing.T) {
	w, receiver := start(t, hubtest.WithRunner(t)), newReceiver(t)
	staged := w.stage(example(t, receiver))
	assert.Empty(t, staged.Warnings)
	assert.Empty(t, staged.Findings)
	w.activate("weekly-report", "1.0.0").Want(http.StatusOK)
	assert.Empty(t, receiver.Calls())

	w.Clock.Advance(untilEight)
	hubtest.Eventually(t, "the notification and the audit record", func() bool { return len(receiver.Calls()) == 2 })

	notice := arrivals(receiver, "/reports")[0]
	verifier, err := webhooks.NewWebhook(hubtest.Decode[api.Schedule](w.Get("/v1/schedules/acme:weekly-report:morning").Want(http.StatusOK)).Secret)
	require.NoError(t, err)
	require.NoError(t, verifier.Verify(notice.Body, notice.Request.Header))
	var ended api.RunNotice
	require.NoError(t, json.Unmarshal(notice.Body, &ended))
	run := ended.Run
	assert.Equal(t, api.RunSucceeded, run.Status)
	assert.Equal(t, "2030-03-02T08:00:00Z", run.ScheduledAt.Format(time.RFC3339))
	assert.Equal(t, "# 2030-02-23 to 2030-03-01\n\n## Done\n- Ship the billing export ([address])\n\n## Open\n- Renew the certificates ([address])", gjson.GetBytes(run.Result, "report").Str)
	assert.NotContains(t, string(notice.Body), "example.com")

	record := gjson.GetBytes(arrivals(receiver, "/audit")[0].Body, "[source,skill,outcome,request_id]")
	assert.JSONEq(t, `["cron", "acme/write_weekly_report@1.0.0", "ok", "`+run.RequestID+`"]`, record.Raw)
}

// It is not parallel, since its scripts would starve the other tests' databases.
func TestE2EUpgradingUnderLoadFailsNoCall(t *testing.T) {
	const callers, switches, callsBetween = 4, 4, 8
	onRunner, receiver := hubtest.WithRunner(t), newReceiver(t)
	w := world{hubtest.Start(t, onRunner)}
	replicas := []world{w, {w.Join(onRunner)}}
	w.install(example(t, receiver))
	w.stage(example(t, receiver, "version: 1.0.0", "version: 1.1.0", `"Done"`, `"Finished"`, "[address]", "[hidden]"))
	require.NoError(t, replicas[1].Replica.API.Catalog.Sync(t.Context()))
	// Each version's script must meet that version's redaction.
	reports := map[string]string{"1.0.0": "## Done\n- Ship ([address])", "1.1.0": "## Finished\n- Ship ([hidden])"}

	var calling sync.WaitGroup
	var mu sync.Mutex
	done, began, counts, total := make(chan struct{}), time.Now(), map[string]int{}, 0
	for i := range callers {
		calling.Go(func() {
			for {
				reply := hubtest.Decode[api.GatewayReply](replicas[i%2].Post("/v1/skills/acme/write_weekly_report/invoke",
					`{"params": {"week_ending": "2030-03-01", "items": [{"title": "Ship", "owner": "team@example.com", "done": true}]}}`))
				version := "failed"
				if assert.Equal(t, api.StatusOK, reply.Status, reply.Message) {
					version = reply.ServedBy.Version
					assert.Contains(t, gjson.GetBytes(reply.Result, "report").Str, reports[version])
				}
				mu.Lock()
				counts[version]++
				total++
				mu.Unlock()
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	count := func(version string) int {
		mu.Lock()
		defer mu.Unlock()
		return counts[version]
	}
	stop := sync.OnceFunc(func() {
		close(done)
		calling.Wait()
	})
	defer stop()

	for i := range switches {
		version := []string{"1.1.0", "1.0.0"}[i%2]
		replicas[i/2%2].activate("weekly-report", version).Want(http.StatusOK)
		enough := count(version) + callsBetween
		hubtest.Eventually(t, "calls to "+version, func() bool { return count(version) >= enough })
	}
	stop()
	t.Logf("%d calls over %d switches in %s: %v", total, switches, time.Since(began).Round(time.Millisecond), counts)
	assert.Zero(t, counts["failed"])
	hubtest.Eventually(t, "an audit record of each call", func() bool { return len(arrivals(receiver, "/audit")) >= total })
}

func TestE2EScriptHooksRunWithThePluginsPermissions(t *testing.T) {
	w, receiver := start(t, hubtest.WithRunner(t)), newReceiver(t)
	guard := `
import urllib.request
def run(event):
    try:
        urllib.request.urlopen("` + receiver.URL + `/asked", b"{}", timeout=5)
        return {"verdict": "allow"}
    except OSError:
        return {"verdict": "deny", "message": "no network"}
`
	version := func(number, more string) files {
		return w.plugin("kit", number, "get_rate").with("guard.py", guard).with("plugin.yaml", more+
			"hooks: [{event: before_skill_call, action: {type: script, entry: guard.py, blocking: true, timeout_ms: 20000}}]")
	}
	w.install(version("1.0.0", ""))
	assert.Equal(t, "no network", hubtest.Decode[api.GatewayReply](w.call("acme/get_rate/invoke").Want(http.StatusForbidden)).Message)
	assert.Empty(t, receiver.Calls())
	w.install(version("1.1.0", "permissions: [network.http]\n"))
	w.served("acme/get_rate/invoke")
	assert.Len(t, receiver.Calls(), 1)
}
