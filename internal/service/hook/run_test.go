package hook_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func postEvent(c *hubtest.Caller, event string, body any) api.Verdict {
	return hubtest.Decode[api.Verdict](c.Post("/v1/events/"+event, body).Want(http.StatusOK))
}

func TestAgentEventsGetAVerdictAndTheChangedPayload(t *testing.T) {
	h := start(t)
	agent := h.With(api.ScopeInvoke)
	put(h.Caller, "hide", `{"event": "on_message", "action": {"type": "redact", "patterns": ["\\d{4}"]}}`)
	put(h.Caller, "tag", `{"event": "on_message", "action": {"type": "set", "compute": {"context.by": "caller.name"}}}`)
	put(h.Caller, "rude", `{"event": "on_message", "when": "params.text == 'rude'", "action": {"type": "deny"}}`)
	put(h.Caller, "one", `{"event": "before_model_call", "action": {"type": "quota", "limit": 1, "window": "1h", "key": "context.user_id"}}`)
	editor, audit := hubtest.NewEndpoint(t).Play(hubtest.Answer(http.StatusOK, `{"verdict": "allow", "params": {"text": "edited"}}`)), hubtest.NewEndpoint(t)
	put(h.Caller, "edit", api.Hook{Event: api.EventAfterModel, Action: api.Action{Type: api.ActionWebhook, URL: editor.URL, Blocking: true, TimeoutMS: 20_000}})
	observe(h.Caller, api.EventMessage, audit)

	verdict := postEvent(agent, api.EventMessage, `{"params": {"text": "pin 1234"}, "context": {"source": "cron"}}`)
	assert.Equal(t, api.Verdict{Verdict: api.VerdictAllow, Params: []byte(`{"text":"pin [redacted]"}`), Context: map[string]any{"by": "invoke"}}, verdict)
	assert.Equal(t, verdict.Params, await(t, audit, 1)[0].Params)
	verdict = postEvent(agent, api.EventMessage, `{"params": {"text": "rude"}}`)
	assert.Equal(t, []string{api.VerdictDeny, "DENIED", "rude"}, []string{verdict.Verdict, verdict.Code, verdict.Hook})
	assert.Equal(t, "HOOK_FAILED", postEvent(agent, api.EventMessage, nil).Code)

	spend := func(user string) string {
		return postEvent(agent, api.EventBeforeModel, `{"context": {"user_id": "`+user+`"}}`).Code
	}
	assert.Equal(t, []string{"", "", "QUOTA_EXCEEDED"}, []string{spend("a"), spend("b"), spend("a")})
	assert.JSONEq(t, `{"text": "edited"}`, string(postEvent(agent, api.EventAfterModel, `{"params": {"text": "draft"}}`).Params))

	agent.Post("/v1/events/before_skill_call", nil).Refused(api.CodeNotFound)
	h.With(api.ScopeRead).Post("/v1/events/on_message", nil).Refused(api.CodeForbidden)
}

func TestOnlyAGuardStopsAnAgentWhileTheDatabaseIsAway(t *testing.T) {
	var link *pgtest.Proxy
	h := start(t, func(c *hub.Config) {
		link = pgtest.NewProxy(t, c.DatabaseURL)
		c.DatabaseURL = link.URL()
	})
	observe(h.Caller, api.EventMessage, h.Endpoint)
	put(h.Caller, "many", `{"event": "before_model_call", "action": {"type": "quota", "limit": 100, "window": "1h"}}`)
	link.Cut()
	defer link.Restore()
	assert.Equal(t, api.VerdictAllow, postEvent(h.Caller, api.EventMessage, nil).Verdict)
	assert.Equal(t, "HOOK_FAILED", postEvent(h.Caller, api.EventBeforeModel, nil).Code)
}
