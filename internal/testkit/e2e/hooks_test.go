//go:build e2e

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
	"skillshub/internal/testkit/hubproc"
	"skillshub/internal/testkit/hubtest"
)

func (s scriptHub) stage(plugin files) error {
	_, err := s.hub.Admin().StagePlugin(s.t.Context(), hubtest.Zip(plugin), api.PublishOptions{Namespace: "acme"})
	return err
}

// install activates acme/kit@1.0.0, with the skill acme/echo beside these files.
func (s scriptHub) install(plugin files) {
	s.t.Helper()
	plugin["skills/echo/skill.yaml"] = "name: echo\ndescription: Echoes.\nentry: run.py\n" + needsText
	plugin["skills/echo/run.py"] = "def run(params): return params"
	require.NoError(s.t, s.stage(plugin))
	_, err := s.hub.Admin().ActivatePlugin(s.t.Context(), "acme", "kit", api.Activation{Version: "1.0.0"}, "")
	require.NoError(s.t, err)
}

func (s scriptHub) echo(text string) (*api.GatewayReply, error) {
	params, _ := json.Marshal(map[string]string{"text": text})
	return s.hub.Admin().Invoke(s.t.Context(), "acme", "echo", "", api.GatewayRequest{Params: params, Context: map[string]any{"user_id": "ada"}})
}

func (s scriptHub) lastFailure(name string) string {
	hook, err := s.hub.Admin().Hook(s.t.Context(), name)
	require.NoError(s.t, err)
	if hook.LastFailure == nil {
		return ""
	}
	return hook.LastFailure.Message
}

func (s scriptHub) assertDenied(text, message string) {
	s.t.Helper()
	_, err := s.echo(text)
	if refusal := new(client.InvokeError); assert.ErrorAs(s.t, err, &refusal) {
		assert.Equal(s.t, []any{http.StatusForbidden, "DENIED", message}, []any{refusal.HTTPStatus, refusal.Reply.Code, refusal.Reply.Message})
	}
}

func page(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

const auditLog = `"""Audit log. Usage: @agent.hook("on_error")"""
import json, os, urllib.request
from hermes.agent import agent

def record(*fields):
    urllib.request.urlopen("RECEIVER", json.dumps(fields).encode())

@agent.hook("before_skill_call", priority=30)
def log_call(ctx):
    print("[audit]", ctx.skill_name)
    record("before", ctx.user_id, ctx.skill_name, ctx.params, ctx.result)

@agent.hook("after_skill_call")
async def log_result(ctx):
    record("after", ctx.result)
    if ctx.params["text"] == "sign":
        ctx.result["signed"] = True

@agent.hook("before_skill_call", priority=10)
def quota(ctx):
    if ctx.params["text"] == "greedy":
        raise PermissionError("over quota")
    if ctx.params["text"] == "crash":
        raise KeyError("no such counter")
    if ctx.params["text"] == "unreadable":
        os.mkdir("locked", 0) or open("locked/log", "w")
`

func TestE2EAHermesStylePluginStagesAndActsUnchanged(t *testing.T) {
	t.Parallel()
	receiver := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, "{}"))
	s := startScriptHub(t, hubproc.Options{Flags: []string{"--endpoint-allow", "127.0.0.1"}})
	s.install(files{
		"plugin.yaml": "name: kit\nversion: 1.0.0\nrequires: {hermes: '>=2.0'}\npermissions: [network.http]\n" +
			"provides:\n  skills: [echo]\n  hooks: [audit_log, hooks/ours.py]\n",
		"hooks/audit_log.py": strings.Replace(auditLog, "RECEIVER", receiver.URL, 1),
		"hooks/ours.py":      "from skillshub import agent\n@agent.hook('before_model_call')\ndef brief(ctx): ctx.params['brief'] = True\n",
	})

	reply, err := s.echo("sign")
	require.NoError(t, err)
	assert.JSONEq(t, `{"text": "sign", "signed": true}`, string(reply.Result))
	require.Len(t, receiver.Calls(), 2)
	assert.JSONEq(t, `["before", "ada", "echo", {"text": "sign"}, null]`, string(receiver.Calls()[0].Body))
	assert.JSONEq(t, `["after", {"text": "sign"}]`, string(receiver.Calls()[1].Body))

	s.assertDenied("greedy", "over quota")
	assert.Len(t, receiver.Calls(), 2, "the lower priority ran first")
	assert.Empty(t, s.lastFailure("acme:kit:audit_log_quota"))

	for _, text := range []string{"crash", "unreadable"} {
		_, err = s.echo(text)
		assert.NoError(t, err, text)
	}
	assert.Regexp(t, `(KeyError: 'no such counter' \(line 24|PermissionError: .Errno 13.*line 26)`, s.lastFailure("acme:kit:audit_log_quota"))

	token, err := s.hub.Admin().CreateToken(t.Context(), api.TokenRequest{Name: "agent", Scopes: []api.Scope{api.ScopeInvoke}, Namespaces: []string{"acme"}})
	require.NoError(t, err)
	verdict, err := client.New(s.hub.URL, token.Token).Event(t.Context(), api.EventBeforeModel, api.EventRequest{})
	require.NoError(t, err)
	assert.JSONEq(t, `{"brief": true}`, string(verdict.Params))

	// A guard that could not be asked has not allowed the call.
	s.runner.Stop()
	_, err = s.echo("greedy")
	assert.Equal(t, api.CodeHookFailed, api.CodeOf(err))
}

func TestE2EAScriptHookDeniesWithPermissionError(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{})
	s.install(files{
		"plugin.yaml": "name: kit\nversion: 1.0.0\n" +
			"hooks: [{event: before_skill_call, action: {type: script, entry: guard.py, blocking: true, timeout_ms: 20000}}]",
		"guard.py": "def run(event): raise PermissionError('over quota')",
	})
	s.assertDenied("hello", "over quota")
}

func TestE2EAHookThatCannotLoadIsNotStaged(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{})
	err := s.stage(files{"plugin.yaml": "name: kit\nversion: 1.0.0", "hooks/on_task_end.py": "def run(event):\n    return (1"})
	problem := new(api.Problem)
	require.ErrorAs(t, err, &problem)
	require.Len(t, problem.Errors, 1)
	assert.Equal(t, "hooks/on_task_end.py", problem.Errors[0].File)
	assert.Contains(t, problem.Errors[0].Message, "line 2: SyntaxError")
}

func TestE2EAnObserverThatCrashesIsBroken(t *testing.T) {
	t.Parallel()
	s := startScriptHub(t, hubproc.Options{})
	s.install(files{"plugin.yaml": "name: kit\nversion: 1.0.0", "hooks/on_task_end.py": "def run(event): raise KeyError('no such counter')"})
	_, err := s.echo("hello")
	require.NoError(t, err)
	s.hub.Await("a delivery failed")

	metrics := page(t, s.hub.URL+"/metrics")
	assert.Regexp(t, `hook_runs_total{action="script",outcome="broken"} [1-9]`, metrics)
	assert.NotRegexp(t, `hook_runs_total{action="script",outcome="acted"} [1-9]`, metrics)
	assert.Contains(t, s.lastFailure("acme:kit:on_task_end"), "KeyError: 'no such counter'")
}
