package hook_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func start(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	return hubtest.Start(t, options...)
}

func put(c *hubtest.Caller, name string, hook any) api.Hook {
	return hubtest.Decode[api.Hook](c.Put("/v1/hooks/"+name, hook).Want(http.StatusOK))
}

func invoke(c *hubtest.Caller, id string) *hubtest.Reply {
	return c.Post("/v1/skills/"+id+"/invoke", `{"params": {"text": "hello"}}`)
}

func TestBadHookIsRefusedWhenSaved(t *testing.T) {
	h := start(t)
	for _, when := range []string{"params.amount >", "skill.nmae == 'x'", "skill.name", "skill.level == 'high'", "params.x.matches('(')"} {
		h.Put("/v1/hooks/bad", api.Hook{Event: api.EventBeforeCall, When: when, Action: api.Action{Type: api.ActionDeny}}).Refused(api.CodeInvalidRequest, "/when")
	}
	for hook, pointer := range map[string]string{
		`{"event": "before_call", "action": {"type": "deny"}}`:                                       "/event",
		`{"event": "after_skill_call", "action": {"type": "approve"}}`:                               "/action/type",
		`{"event": "on_message", "action": {"type": "deny", "ttl": "1m"}}`:                           "/action/ttl",
		`{"event": "on_message", "action": {"type": "quota", "limit": 5}}`:                           "/action/window",
		`{"event": "on_message", "action": {"type": "set", "context": {"source": "cron"}}}`:          "/action/context",
		`{"event": "on_message", "action": {"type": "webhook", "url": "example.com"}}`:               "/action/url",
		`{"event": "on_message", "action": {"type": "script", "skill": "acme/audit"}}`:               "/action/type",
		`{"event": "on_message", "plugin": "a/b@1.0.0", "action": {"type": "script", "entry": "x"}}`: "/action/entry",
	} {
		h.Put("/v1/hooks/bad", hook).Refused(api.CodeInvalidRequest, pointer)
	}
	assert.Empty(t, hubtest.Items[api.Hook](h.Caller, "/v1/hooks"))
}

func TestAdminReachesOnlyItsNamespaces(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/read"))
	h.Publish(hubtest.Manifest("other/read"))
	acme, other := h.With(api.ScopeAdmin, "acme"), h.With(api.ScopeAdmin, "other")
	closed := api.Hook{Event: api.EventBeforeCall, Action: api.Action{Type: api.ActionDeny}}
	assert.Equal(t, api.List{"acme"}, put(acme, "closed", closed).Namespaces)
	invoke(h.Caller, "acme/read").Want(http.StatusForbidden)
	invoke(h.Caller, "other/read").Want(http.StatusOK)

	h.With(api.ScopePublish, "acme").Put("/v1/hooks/mine", closed).Refused(api.CodeForbidden)
	other.Put("/v1/hooks/closed", closed).Refused(api.CodeConflict)
	other.Get("/v1/hooks/closed").Refused(api.CodeNotFound)
	other.Delete("/v1/hooks/closed").Refused(api.CodeNotFound)
	assert.Empty(t, hubtest.Items[api.Hook](other, "/v1/hooks"))
	require.Len(t, hubtest.Items[api.Hook](h.Caller, "/v1/hooks"), 1)
	for _, wider := range []string{"*", "other", "acme.*"} {
		closed.Namespaces = api.List{wider}
		acme.Put("/v1/hooks/wide", closed).Refused(api.CodeForbidden)
	}

	put(acme, "quiet", api.Hook{Event: api.EventMessage, Action: closed.Action})
	assert.Equal(t, api.VerdictDeny, postEvent(h.With(api.ScopeInvoke, "acme"), api.EventMessage, nil).Verdict)
	assert.Equal(t, api.VerdictAllow, postEvent(h.With(api.ScopeInvoke, "other"), api.EventMessage, nil).Verdict)
}
