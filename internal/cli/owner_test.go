package cli

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestAnOwnerRetiresASkillWithOnlyTheCLI(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.PublishVersions("acme/rate", "1.0.0", "1.1.0")
	s.Publish(hubtest.Manifest("acme/next"))
	s.Publish(hubtest.Manifest("shop/cart").Needs("acme/rate@^1"))
	token := hubtest.Decode[api.Token](s.Post("/v1/tokens", `{"name": "billing", "scopes": ["invoke"]}`)).Token
	call := func() (code int, stdout, stderr string) {
		return execute(t, "invoke", "acme/rate@1.0.0", "-p", `{"text": "hi"}`, "--url", s.URL, "--token", token)
	}
	_, _, stderr := call()
	require.Empty(t, stderr)

	assert.Regexp(t, `billing +1\.0\.0 +1 +0 +0 `, s.run(exitOK, "usage", "acme/rate"))
	assert.Contains(t, s.run(exitOK, "usage", "acme/rate@1.1.0"), "Nobody has called")
	assert.Contains(t, s.run(exitFailed, "usage", "acme/rate@9.0.0"), "'skillshub versions' lists them")
	assert.Contains(t, s.run(exitUsage, "dependents", "acme/rate@1.0.0"), "leave out @1.0.0; see")
	assert.Contains(t, s.run(exitFailed, "usage", "acme/nope"), "skillshub discover")
	assert.Regexp(t, `1\.1\.0 .* current`, s.run(exitOK, "versions", "acme/rate"))
	assert.Regexp(t, `shop/cart@1\.0\.0 +\^1`, s.run(exitOK, "dependents", "acme/rate"))
	assert.Contains(t, s.run(exitUsage, "retire", "acme/rate@1.0.0"), "skillshub yank")

	assert.Regexp(t, `(?s)caller billing.*dependent shop/cart.*add --yes`, s.run(exitFailed, "deprecate", "acme/rate"))
	s.run(exitOK, "retire", "acme/rate", "--dry-run", "--yes")
	require.Equal(t, api.StateActive, s.Skill("acme/rate").State)
	s.run(exitOK, "deprecate", "acme/rate", "--reason", "slow", "--successor", "acme/next", "--yes")
	assert.Contains(t, s.run(exitOK, "deprecate", "acme/rate"), "deprecated already")
	assert.Contains(t, s.run(exitOK, "audit", "--action", "state_change"), "to deprecated")
	s.run(exitOK, "toolset", "set", "acme/agent", "acme/rate")
	assert.Contains(t, s.run(exitOK, "toolset", "show", "acme/agent"), "acme/rate is deprecated")

	const warning = "acme/rate is deprecated (slow): use acme/next"
	_, stdout, stderr := call()
	assert.JSONEq(t, `{"text": "hi"}`, stdout)
	assert.Contains(t, stderr, warning)
	assert.Contains(t, string(calltest.UseTool(s.Hub, "invoke_skill", `{"skill": "acme/rate", "params": {"text": "hi"}}`)), warning)

	assert.Contains(t, s.run(exitOK, "yank", "acme/rate@1.0.0"), "caller billing", "a script needs no --yes")
	assert.Contains(t, s.run(exitOK, "retire", "acme/rate", "--reason", "done", "--yes"), "dependent shop/cart")
	assert.Contains(t, string(s.Get("/v1/skills/acme/rate").Want(http.StatusGone).Body), "acme/next", "the successor stays")
	assert.Contains(t, s.run(exitFailed, "deprecate", "acme/rate", "--yes"), "skillshub restore")
	assert.Contains(t, s.run(exitOK, "restore", "acme/rate"), "It is active")
	s.run(exitOK, "pin", "acme/rate")
	assert.True(t, s.Skill("acme/rate").Pinned)
	s.run(exitOK, "pin", "acme/rate", "--undo")
	assert.False(t, s.Skill("acme/rate").Pinned)
	assert.Contains(t, s.run(exitOK, "publish", save(t, "skill.json", string(hubtest.Manifest("acme/rate@1.0.0").JSON())),
		"--endpoint", s.Endpoint.URL), "skillshub yank --undo")
}

func TestTasksListsAParkedCall(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	assert.Contains(t, s.run(exitOK, "tasks"), "no task")
	s.Publish(calltest.Dangerous(hubtest.Manifest("ops/wipe")))
	task := calltest.TaskOf(t, calltest.Post(s.Caller, "ops/wipe", calltest.Hello))
	assert.Regexp(t, task+` +ops/wipe@1\.0\.0 +in_progress`, s.run(exitOK, "tasks"))
}

func TestOnlyAClearYesGoesAhead(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]error{"y\n": nil, "YES \r\n": nil, "\n": errDeclined, "": errDeclined, "yep\n": errDeclined} {
		assert.Equal(t, want, ask(t.Context(), strings.NewReader(answer), new(strings.Builder), "retire a/b"), answer)
	}
}
