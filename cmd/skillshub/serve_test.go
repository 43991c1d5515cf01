package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/adapter/localpg"
)

func TestDemoSurvivesAKill(t *testing.T) {
	t.Parallel()
	ctx, dir := t.Context(), dataDir(t)
	first := startHub(t, nil, "--demo", "--data-dir", dir)
	requireSuggestionsWork(t, first)

	secret := first.await(t, first.stdout, `only this once: (\S+)\n`)[1]
	saved, err := os.ReadFile(filepath.Join(dir, "admin-token"))
	require.NoError(t, err)
	assert.Equal(t, secret+"\n", string(saved))
	file, err := os.Stat(filepath.Join(dir, "admin-token"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), file.Mode())

	_, stderr := environment{}.run(t, 1, "serve", "--listen", "127.0.0.1:0", "--data-dir", dir)
	assert.Contains(t, stderr, "another hub is using")

	_, err = first.admin(t).Publish(ctx, forecast("1.0.0"), api.PublishOptions{Endpoint: startSkill(t, refuseParams)})
	require.NoError(t, err)
	require.NoError(t, first.Process.Kill())
	first.exitCode(t)

	second := startHub(t, nil, "--demo", "--data-dir", dir)
	requireSuggestionsWork(t, second)
	hub := client.New(second.url, secret)
	kept, err := hub.Manifest(ctx, "weather", "get_forecast", "1.0.0")
	require.NoError(t, err)
	assert.Equal(t, forecast("1.0.0"), kept)
	assert.NotContains(t, second.stdout.String(), "only this once")
	assert.NotContains(t, first.stderr.String()+second.stderr.String()+second.stdout.String(), secret)

	example, err := hub.Skill(ctx, "text", "count_words")
	require.NoError(t, err)
	reply := fetch[api.Envelope](t, http.MethodPost, example.Endpoint, `{"params": {"text": "to be"}}`)
	assert.JSONEq(t, `{"words": 2, "characters": 5}`, string(reply.Result), "the examples move to their new port")

	shell := environment{"SKILLSHUB_URL=" + second.url, "SKILLSHUB_TOKEN=" + secret}
	for _, call := range []struct{ skill, params, want string }{
		{"colors/check_contrast@1.0.0", `{"foreground": "#767676", "background": "#ffffff"}`, "4.54"},
		{"colors/draw_swatch@1.0.0", `{"color": "#176b5f"}`, "image/png"},
		{"calendar/get_weekday@1.0.0", `{"day": "2000-01-01"}`, "Saturday"},
	} {
		stdout, _ := shell.run(t, 0, "invoke", call.skill, "--params", call.params, "--json")
		assert.Contains(t, stdout, call.want, "the imported tools move too")
	}
}

func requireSuggestionsWork(t *testing.T, hub *process) {
	t.Helper()
	english := hub.await(t, hub.stdout, `curl '(\S+)'\n`)
	chinese := hub.await(t, hub.stdout, `curl -G (\S+) --data-urlencode 'q=(.+)'\n`)
	for _, address := range []string{english[1], chinese[1] + "?q=" + url.QueryEscape(chinese[2])} {
		found := fetch[api.Discovery](t, http.MethodGet, address, "")
		require.NotEmpty(t, found.Results, address)
		require.Equal(t, "get_exchange_rate", found.Results[0].Name, address)
	}
}

func fetch[T any](t *testing.T, method, address, body string) (reply T) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(&reply))
	return reply
}

func TestSIGTERMDrainsAPublish(t *testing.T) {
	t.Parallel()
	hub := startHub(t, nil, "--data-dir", dataDir(t))
	called, released := make(chan struct{}), make(chan struct{})
	endpoint := startSkill(t, func(w http.ResponseWriter, r *http.Request) {
		close(called)
		<-released
		refuseParams(w, r)
	})
	release := sync.OnceFunc(func() { close(released) })
	defer release()

	admin, outcome := hub.admin(t), make(chan error, 1)
	go func() {
		patient := append(forecast("1.0.0"), "  timeout_ms: 60000\n"...)
		_, err := admin.Publish(t.Context(), patient, api.PublishOptions{Endpoint: endpoint})
		outcome <- err
	}()
	select {
	case <-called:
	case err := <-outcome:
		t.Fatalf("the publish ended with no smoke invoke: %v", err)
	}
	require.NoError(t, hub.Process.Signal(syscall.SIGTERM))
	hub.await(t, hub.stderr, "draining")
	release()

	require.NoError(t, <-outcome)
	assert.Zero(t, hub.exitCode(t), hub.stderr)
}

func TestMigrateThenServeFromTheEnvironment(t *testing.T) {
	t.Parallel()
	database, err := localpg.Start(t.Context(), localpg.Options{Dir: dataDir(t), Disposable: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Stop()) })

	const secret = "chosen-by-the-operator"
	unused := t.TempDir()
	shell := environment{
		"DATABASE_URL=" + database.URL(), "SKILLSHUB_DATA_DIR=" + unused, "SKILLSHUB_ADMIN_TOKEN=" + secret,
		"SKILLSHUB_REQUIRE_AUTH=true", "SKILLSHUB_LOG_FORMAT=json",
	}
	for range 2 {
		stdout, _ := shell.run(t, 0, "migrate")
		assert.Equal(t, "The database is up to date.\n", stdout)
	}

	hub := startHub(t, shell)
	hub.await(t, hub.stderr, `"msg":"ready"`)
	assert.NotContains(t, hub.stdout.String(), secret)
	assert.NoFileExists(t, filepath.Join(unused, "admin-token"))

	_, err = client.New(hub.url, "").Discover(t.Context(), api.DiscoverRequest{})
	assert.Equal(t, api.CodeUnauthorized, api.CodeOf(err))

	// With a database of the operator's, loopback is closed until it is allowed.
	options := api.PublishOptions{Endpoint: startSkill(t, refuseParams)}
	_, err = client.New(hub.url, secret).Publish(t.Context(), forecast("1.0.0"), options)
	var problem *api.Problem
	require.ErrorAs(t, err, &problem)
	assert.Equal(t, api.ReasonBlockedAddress, problem.Reason)

	open := startHub(t, append(shell, "SKILLSHUB_ENDPOINT_ALLOW=none"), "--endpoint-allow", "127.0.0.1")
	_, err = client.New(open.url, secret).Publish(t.Context(), forecast("1.0.0"), options)
	require.NoError(t, err)
}

func TestBadSettingsExitWith2(t *testing.T) {
	t.Parallel()
	for setting, complaint := range map[string]string{
		"--zombie-after=soon":         `"soon" is not a duration`,
		"--zombie-grace=0":            "must be above 0",
		"--search-retention=0":        "--search-retention must be above 0",
		"--rate-limit=-1":             "must not be negative",
		"--endpoint-allow=lan":        `"lan" is not a CIDR`,
		"--log-format=xml":            `"xml"`,
		"--lisen=x":                   `did you mean "--listen"`,
		"SKILLSHUB_RATE_LIMIT=many":   "SKILLSHUB_RATE_LIMIT",
		"SKILLSHUB_ADMIN_TOKEN=short": "16 or more",
	} {
		shell, args := environment{"SKILLSHUB_LISTEN=127.0.0.1:0"}, []string{"serve", "--data-dir", t.TempDir()}
		if strings.HasPrefix(setting, "--") {
			args = append(args, setting)
		} else {
			shell = append(shell, setting)
		}
		stdout, stderr := shell.run(t, 2, args...)
		assert.Empty(t, stdout, setting)
		assert.Contains(t, stderr, complaint, setting)
	}
}
