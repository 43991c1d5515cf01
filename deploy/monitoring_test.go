//go:build e2e

package deploy_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/pgtest"
)

const (
	alertsFile     = chart + "/files/alerts.yaml"
	dashboardFile  = chart + "/files/dashboard.json"
	prometheusFile = "prometheus/prometheus.yaml"
	alertTestsFile = "prometheus/alerts_test.yaml"
)

var (
	selector  = regexp.MustCompile(`(\w+)\{(job="[^"]+")([^}]*)\}`)
	labelName = regexp.MustCompile(`(\w+)[=!]~?"`)
)

type alert struct {
	Alert, Expr         string
	Labels, Annotations map[string]string
}

func alerts(t *testing.T) (all []alert) {
	t.Helper()
	var file struct{ Groups []struct{ Rules []alert } }
	require.NoError(t, yaml.Unmarshal([]byte(read(t, alertsFile)), &file))
	for _, group := range file.Groups {
		all = append(all, group.Rules...)
	}
	require.NotEmpty(t, all)
	return all
}

func TestEveryAlertIsTestedAndExplained(t *testing.T) {
	t.Parallel()
	run(t, "promtool", "check", "rules", "--lint-fatal", alertsFile)
	run(t, "promtool", "test", "rules", alertTestsFile)
	for _, alert := range alerts(t) {
		assert.Contains(t, read(t, alertTestsFile), `alertname="`+alert.Alert+`", alertstate="firing"`)
		assert.Contains(t, read(t, "../docs/operate/deploying.md"), "`"+strings.TrimPrefix(alert.Alert, "SkillsHub")+"` | "+alert.Labels["severity"])
		assert.NotEmpty(t, alert.Annotations["description"], alert.Alert)
	}
}

func TestPrometheusAnswersEveryQuery(t *testing.T) {
	t.Parallel()
	embedder := httptest.NewServer(http.NotFoundHandler()) // so that discovery falls back
	t.Cleanup(embedder.Close)
	runner := hubproc.StartRunner(t, hubproc.Options{})
	hub := hubproc.Start(t, hubproc.Options{
		Flags: []string{"--demo", "--metrics-listen=127.0.0.1:0", "--embedding-url", embedder.URL, "--embedding-model=absent"},
		Env:   []string{"DATABASE_URL=" + pgtest.Database(t), "SKILLSHUB_ADMIN_TOKEN=" + secret},
	}.WithRunner(runner))
	metrics := hub.Await(`serving metrics.* address=(\S+)\n`)[1]
	ask := startPrometheus(t, metrics, strings.TrimPrefix(runner.URL, "http://"))

	requireScriptsRun(t, hub)
	status, reply := send(t, http.MethodPut, hub.URL+"/v1/hooks/no_keys",
		`{"event": "before_skill_call", "when": "params.text == 'key'", "action": {"type": "deny", "message": "no keys"}}`)
	require.Less(t, status, 300, reply)

	// A panel must have data. An alert has none while all is well, so its parts must.
	variables := strings.NewReplacer("$namespace", ".*", "$__rate_interval", "1m")
	queries := texts(gjson.Get(variables.Replace(read(t, dashboardFile)), "panels.#.targets.#.expr|@flatten"))
	require.NotEmpty(t, queries)
	for _, alert := range alerts(t) {
		assert.Len(t, selector.FindAllString(alert.Expr, -1), strings.Count(alert.Expr, "{"), "each selector starts with its job")
		for _, match := range selector.FindAllStringSubmatch(alert.Expr, -1) {
			matchers := []string{match[2]}
			for _, label := range labelName.FindAllStringSubmatch(match[3], -1) {
				matchers = append(matchers, label[1]+`!=""`)
			}
			queries = append(queries, match[1]+"{"+strings.Join(matchers, ", ")+"}")
		}
	}

	pace := time.NewTicker(250 * time.Millisecond)
	defer pace.Stop()
	for round := 0; round < 240 && len(queries) > 0; round++ {
		<-pace.C
		send(t, http.MethodGet, hub.URL+"/v1/skills/discover?q=exchange+rate+"+fmt.Sprint(round), "")
		for _, text := range []string{"to be", "key"} {
			send(t, http.MethodPost, hub.URL+"/v1/skills/acme/count/invoke", `{"params": {"text": "`+text+`"}}`)
		}
		queries = slices.DeleteFunc(queries, func(query string) bool { return ask(query).Get("#").Int() > 0 })
	}
	assert.Empty(t, queries, "queries that never had data")

	for _, alert := range alerts(t) {
		result := ask(alert.Expr)
		if alert.Labels["severity"] == "critical" {
			assert.Empty(t, result.Array(), alert.Alert)
		}
	}
	runner.Stop()
	for round := 0; len(ask(`ALERTS{alertname="SkillsHubRunnerDown"}`).Array()) == 0 || len(ask(`up == 0`).Array()) == 0; round++ {
		require.Less(t, round, 240, "the runner's loss raised no alert")
		<-pace.C
	}

	_, exported := send(t, http.MethodGet, "http://"+metrics+"/metrics", "")
	for _, match := range regexp.MustCompile(`# TYPE skillshub_(\w+)`).FindAllStringSubmatch(exported, -1) {
		assert.Contains(t, read(t, "../docs/operate/serving.md"), "`"+match[1]+"`", "docs/operate/serving.md lacks %s", match[1])
	}
}

// startPrometheus runs Compose's configuration, with other targets and a quicker pace.
func startPrometheus(t *testing.T, hub, runner string) (ask func(query string) gjson.Result) {
	t.Helper()
	rules, err := filepath.Abs(alertsFile)
	require.NoError(t, err)
	config := strings.NewReplacer("hub:9464", hub, "runner:8081", runner, "15s", "1s", "alerts.yaml", rules).Replace(read(t, prometheusFile))
	require.Equal(t, strings.Count(config, "targets:"), strings.Count(config, `targets: ["127.0.0.1:`), "every target is ours")
	file := write(t, "prometheus.yaml", config)
	run(t, "promtool", "check", "config", file)

	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().String()
	require.NoError(t, free.Close())
	cmd := exec.CommandContext(t.Context(), "prometheus", "--config.file", file, "--storage.tsdb.path", t.TempDir(), "--web.listen-address", address, "--log.level=error")
	cmd.Stderr = os.Stderr
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended it
	run(t, "curl", "--fail", "--silent", "--noproxy", "*", "--retry", "60", "--retry-delay", "1", "--retry-all-errors", "http://"+address+"/-/ready")

	return func(query string) gjson.Result {
		status, reply := send(t, http.MethodGet, "http://"+address+"/api/v1/query?query="+url.QueryEscape(query), "")
		require.Equal(t, http.StatusOK, status, "%s: %s", query, reply)
		return gjson.Get(reply, "data.result")
	}
}
