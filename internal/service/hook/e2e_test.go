//go:build e2e

package hook_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestE2EScriptsJudgeAndObserve(t *testing.T) {
	h, receiver := start(t, hubtest.WithRunner(t)), hubtest.NewEndpoint(t)
	h.Publish(hubtest.Manifest("acme/pay"))
	h.PublishFiles("ops", map[string]string{
		"skill.yaml": "name: watch\nversion: 1.0.0\ndescription: Judges and records calls.\nentry: main.py\nidempotent: true\npermissions: [network.http]\n",
		"main.py": `import json, urllib.request

def run(event, context):
    text = event.get("params", {}).get("text")
    if event.get("hook") == "audit":
        urllib.request.urlopen("` + receiver.URL + `", json.dumps(event).encode(), timeout=5)
    elif text == "crash":
        raise RuntimeError("no verdict")
    return {"verdict": "deny", "message": "be polite"} if text == "rude" else {"verdict": "allow"}
`,
	})
	script := func(event, skill string, blocking bool) api.Hook {
		return api.Hook{Event: event, Action: api.Action{Type: api.ActionScript, Skill: skill, Blocking: blocking, TimeoutMS: 20_000}}
	}
	for _, other := range []string{"ops/missing", "ops/watch@^2", "acme/pay"} {
		h.Put("/v1/hooks/guard", script(api.EventBeforeCall, other, true)).Refused(api.CodeInvalidRequest, "/action/skill")
	}
	put(h.Caller, "guard", script(api.EventBeforeCall, "ops/watch@^1", true))
	put(h.Caller, "audit", script(api.EventAfterCall, "ops/watch", false))

	say := func(text string) api.GatewayReply {
		return hubtest.Decode[api.GatewayReply](h.Post("/v1/skills/acme/pay/invoke", `{"params": {"text": "`+text+`"}}`))
	}
	assert.Equal(t, "be polite", say("rude").Message)
	assert.Equal(t, "HOOK_FAILED", say("crash").Code)
	crashed := hubtest.Decode[api.Hook](h.Get("/v1/hooks/guard"))
	require.NotNil(t, crashed.LastFailure)
	assert.Contains(t, crashed.LastFailure.Message, "RuntimeError: no verdict")
	assert.Contains(t, string(h.Get("/v1/hooks").Body), "RuntimeError: no verdict")

	// An admin of another namespace may run the script, but not read its stderr.
	crashed.Namespaces = api.List{"acme"}
	put(h.Caller, "guard", crashed)
	assert.Nil(t, hubtest.Decode[api.Hook](h.Get("/v1/hooks/guard")).LastFailure)
	hubtest.Eventually(t, "the next failure", func() bool {
		say("crash")
		crashed = hubtest.Decode[api.Hook](h.Get("/v1/hooks/guard"))
		return crashed.LastFailure != nil
	})
	assert.Contains(t, crashed.LastFailure.Message, "the runner's log")
	assert.NotContains(t, crashed.LastFailure.Message, "no verdict")
	invoke(h.Caller, "acme/pay").Want(http.StatusOK)
	audited := await(t, receiver, 1)[0]
	assert.Equal(t, "acme/pay", audited.Skill.ID)
	assert.JSONEq(t, `{"text": "hello"}`, string(audited.Result))
}
