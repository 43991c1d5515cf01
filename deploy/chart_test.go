//go:build e2e

package deploy_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/pgtest"
)

func template(values string, more ...string) []string {
	return append([]string{"template", "skillshub", chart, "--namespace", "tools", "--kube-version", "1.33.0", "--values", values}, more...)
}

// render returns the chart's objects by "Kind/name".
func render(t *testing.T, values string) map[string]gjson.Result {
	t.Helper()
	objects := map[string]gjson.Result{}
	for documents := yaml.NewDecoder(strings.NewReader(run(t, "helm", template(values)...))); ; {
		var document map[string]any
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return objects
		}
		require.NoError(t, err)
		text, err := json.Marshal(document)
		require.NoError(t, err)
		object := gjson.ParseBytes(text)
		objects[object.Get("kind").Str+"/"+object.Get("metadata.name").Str] = object
	}
}

func TestChartFitsKubernetesSchemas(t *testing.T) {
	t.Parallel()
	var builtIn []string
	for _, values := range []string{"testdata/minimal.yaml", "testdata/restricted.yaml", "testdata/full.yaml"} {
		run(t, "helm", "lint", "--strict", chart, "--kube-version", "1.33.0", "--values", values)
		for _, object := range render(t, values) {
			if object.Get("apiVersion").Str != "monitoring.coreos.com/v1" {
				builtIn = append(builtIn, object.Raw)
			}
		}
	}
	report := run(t, "kubernetes-validate", "--strict", "--kubernetes-version", "1.33", write(t, "all.yaml", strings.Join(builtIn, "\n---\n")))
	assert.Equal(t, len(builtIn), strings.Count(report, "passed"), report)
}

func TestChartRefusesBadValues(t *testing.T) {
	t.Parallel()
	for flag, cause := range map[string]string{
		"--set=image=":        "set image",
		"--set=hub.replica=2": "replica",
		"--set=hub.trustedProxies={proxy.example.com}": "trustedProxies",
		"--set=secrets.databaseURL.name=":              "databaseURL",
		"--set=ingress.enabled=true":                   "set ingress.host",
		"--set=runner.enabled=true":                    "set runner.image",
		"--set=oidc.providers[0].issuer=x":             "hub.publicURL",
	} {
		_, err := try(t, nil, "helm", template("testdata/minimal.yaml", flag)...)
		assert.ErrorContains(t, err, cause, flag)
	}
	_, err := try(t, nil, "helm", template("testdata/full.yaml", "--kube-version=1.32.0")...)
	assert.ErrorContains(t, err, "runner.sandbox needs")
}

func TestChartLoosensOnlyTheSandboxedRunner(t *testing.T) {
	t.Parallel()
	const restricted = `{"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}}`
	const context = "spec.template.spec.containers.0.securityContext"
	full := render(t, "testdata/full.yaml")
	assert.JSONEq(t, restricted, full["Deployment/skillshub"].Get(context).Raw)
	assert.JSONEq(t, restricted, render(t, "testdata/restricted.yaml")["Deployment/skillshub-runner"].Get(context).Raw)
	runner := full["Deployment/skillshub-runner"]
	assert.Equal(t, "Unmasked", runner.Get(context+".procMount").Str)
	assert.Equal(t, "false", runner.Get("spec.template.spec.hostUsers").Raw)
	assert.Equal(t, []string{"SKILLSHUB_RUNNER_SECRET", "REGION"}, texts(runner.Get("spec.template.spec.containers.0.env.#.name")))
}

func TestChartCarriesTheRulesAndTheDashboard(t *testing.T) {
	t.Parallel()
	objects := render(t, "testdata/full.yaml")
	assert.JSONEq(t, read(t, dashboardFile), objects["ConfigMap/skillshub-dashboard"].Get(`data.skillshub\.json`).Str)

	rules := objects["PrometheusRule/skillshub"].Get("spec")
	run(t, "promtool", "check", "rules", write(t, "rules.yaml", rules.Raw))
	queries := texts(rules.Get("groups.#.rules.#.expr|@flatten"))
	assert.Len(t, queries, len(alerts(t)))
	for _, query := range queries {
		assert.Equal(t, strings.Count(query, "{"), strings.Count(query, `{namespace="tools", `), query)
	}
}

func TestChartSettingsRunTheBinary(t *testing.T) {
	t.Parallel()
	issuer := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(issuer.Close)
	objects := render(t, write(t, "values.yaml", strings.ReplaceAll(read(t, "testdata/full.yaml"), "ISSUER", issuer.URL)))

	start := func(launch func(testing.TB, hubproc.Options) *hubproc.Hub, deployment, command string, values map[string]string) *hubproc.Hub {
		container := objects[deployment].Get("spec.template.spec.containers.0")
		options := hubproc.Options{Flags: onLoopback(t, command, texts(container.Get("args")), values)}
		for _, variable := range container.Get("env").Array() {
			name, value := variable.Get("name").Str, variable.Get("value").Str
			if name == "DATABASE_URL" {
				value = pgtest.Database(t)
			} else if variable.Get("valueFrom.secretKeyRef.name").Exists() {
				value = secret
			}
			options.Env = append(options.Env, name+"="+value)
		}
		requireKnown(t, options.Env)
		process := launch(t, options)
		for _, probe := range []string{"startupProbe", "livenessProbe", "readinessProbe"} {
			// The kubelet has no token, and these values require one.
			run(t, "curl", "--fail", "--silent", "--show-error", "--noproxy", "*", process.URL+container.Get(probe+".httpGet.path").Str)
		}
		return process
	}
	runner := start(hubproc.StartRunner, "Deployment/skillshub-runner", "runner", nil)
	hub := start(hubproc.Start, "Deployment/skillshub", "serve", map[string]string{
		"--runner-url":  runner.URL,
		"--oidc-config": write(t, "oidc.yaml", objects["ConfigMap/skillshub-oidc"].Get(`data.oidc\.yaml`).Str),
	})
	requireScriptsRun(t, hub)
	assert.Zero(t, hub.Stop())
	assert.Zero(t, runner.Stop())
}

func TestChartsIngressAllowsWhatTheHubAllows(t *testing.T) {
	t.Parallel()
	annotations := render(t, "testdata/full.yaml")["Ingress/skillshub"].Get("metadata.annotations").Map()
	setting := func(name string) int {
		number, err := strconv.Atoi(strings.TrimSuffix(annotations["nginx.ingress.kubernetes.io/proxy-"+name].Str, "m"))
		require.NoError(t, err, name)
		return number
	}
	assert.Greater(t, setting("body-size")<<20, bundle.MaxUnpacked, "clawhub sends a package unpacked")
	assert.Greater(t, setting("read-timeout")*1000, int(manifest.FieldSchema("timeout_ms").Get("maximum").Float()))
}
