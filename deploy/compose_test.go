//go:build e2e

package deploy_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/pgtest"
)

func composeConfig(t *testing.T, env ...string) (string, error) {
	t.Helper()
	args := []string{"--file", "compose.yaml", "--env-file", os.DevNull, "config", "--format", "json"}
	if _, err := exec.LookPath("docker-compose"); err == nil {
		return try(t, env, "docker-compose", args...)
	}
	return try(t, env, "docker", append([]string{"compose"}, args...)...)
}

func TestComposeSettingsRunTheBinary(t *testing.T) {
	t.Parallel()
	env := []string{"SKILLSHUB_ADMIN_TOKEN=" + secret, "SKILLSHUB_RUNNER_SECRET=" + secret, "POSTGRES_PASSWORD=" + secret, "GRAFANA_PASSWORD=" + secret}
	_, err := composeConfig(t, append(env, "GRAFANA_PASSWORD=")...)
	require.ErrorContains(t, err, "set it to a password")
	config, err := composeConfig(t, append(env, "DATABASE_URL="+pgtest.Database(t))...)
	require.NoError(t, err)

	services := gjson.Get(config, "services").Map()
	for name, service := range services {
		for _, source := range texts(service.Get(`volumes.#(type=="bind")#.source`)) {
			assert.FileExists(t, source, name)
		}
		for _, address := range texts(service.Get("ports.#.host_ip")) {
			assert.Equal(t, "127.0.0.1", address, name)
		}
		if target := service.Get("build.target"); target.Exists() {
			assert.Contains(t, read(t, "../Dockerfile"), " AS "+target.Str+"\n")
		}
	}

	options := func(service, command string, values map[string]string) hubproc.Options {
		options := hubproc.Options{Flags: onLoopback(t, command, texts(services[service].Get("command")), values)}
		var names []string
		for name, value := range services[service].Get("environment").Map() {
			if names = append(names, name); value.Type != gjson.Null {
				options.Env = append(options.Env, name+"="+value.Str)
			}
		}
		requireKnown(t, names)
		return options
	}
	runner := hubproc.StartRunner(t, options("runner", "runner", nil))
	requireScriptsRun(t, hubproc.Start(t, options("hub", "serve", map[string]string{"--runner-url": runner.URL})))

	scraped := read(t, prometheusFile)
	for service, flag := range map[string]string{"hub": "--metrics-listen=", "runner": "--listen="} {
		_, port, _ := strings.Cut(services[service].Get(`command.#(%"`+flag+`*")`).Str, ":")
		assert.Contains(t, scraped, `"`+service+":"+port+`"`)
	}
}
