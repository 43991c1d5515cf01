package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/agentconfig"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/testkit/hubtest"
)

func TestAToolsetConfinesItsTokenFromSetToDelete(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for _, id := range []string{"bank/pay", "bank/refund", "shop/order"} {
		s.Publish(hubtest.Manifest(id))
	}
	assert.Contains(t, s.run(exitOK, "toolset", "list"), "There is no toolset")

	saved := s.run(exitOK, "toolset", "set", "help/desk", "bank/pay@>=1.0.0, <2.0.0", "shop.*", "--description", "For the\x1b desk")
	assert.Regexp(t, `bank/pay +1.0.0 +bank__pay\nshop/order +1.0.0 +shop__order\n$`, saved)
	assert.NotContains(t, saved, "\x1b")
	assert.Equal(t, saved, s.run(exitOK, "toolset", "show", "help/desk"))
	assert.Regexp(t, `help/desk +2 +For the`, s.run(exitOK, "toolset", "list"))
	assert.JSONEq(t, `[]`, s.run(exitOK, "toolset", "list", "bank", "--json"))

	token := parse[api.Token](t, s.run(exitOK, "token", "create", "agent", "--scope", "invoke", "--toolset", "help/desk", "--json"))
	assert.Regexp(t, `agent .* help/desk\n`, s.run(exitOK, "token", "list"))
	exitOf := func(tool string) int {
		code, _, _ := execute(t, "invoke", tool, "-p", `{"text": "hi"}`, "--url", s.URL, "--token", token.Token)
		return code
	}
	assert.Equal(t, exitOK, exitOf("bank__pay"))
	assert.Equal(t, exitFailed, exitOf("bank__refund"))

	for _, format := range tooldef.Formats {
		shown := parse[[]any](t, s.run(exitOK, "toolset", "show", "help/desk", "--format", format))
		assert.Len(t, shown, 2, format)
		assert.ElementsMatch(t, shown, parse[[]any](t, s.run(exitOK, "discover", "--toolset", "help/desk", "--format", format)), format)
	}

	_, err := s.Client.Retire(t.Context(), "bank", "pay")
	require.NoError(t, err)
	assert.Contains(t, s.run(exitOK, "toolset", "show", "help/desk"), "agents do not get bank/pay: it is retired")

	assert.Equal(t, exitOK, exitOf("shop__order"))
	assert.JSONEq(t, `{"deleted": "help/desk"}`, s.run(exitOK, "toolset", "delete", "help/desk", "--json"))
	assert.Equal(t, exitFailed, exitOf("shop__order"))
}

func TestFaultsInToolsetCommandsAreNamed(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Publish(hubtest.Manifest("bank/pay"))
	s.run(exitOK, "toolset", "set", "help/desk", "bank/pay")
	for _, c := range []struct {
		code       int
		args, want string
	}{
		{exitUsage, "toolset show desk", "does not name a toolset"},
		{exitUsage, "toolset set help/desk", "<skill>"},
		{exitFailed, "toolset set help/desk bank/pay bank/typo", "bank/typo"},
		{exitFailed, "toolset show help/desk --format xml", "openai-responses"},
		{exitFailed, "toolset delete help/other", "there is no toolset"},
		{exitUsage, "token create agent --scope invoke --toolset=", "--toolset is empty"},
		{exitFailed, "token create agent --scope admin --namespace * --toolset help/desk", `only "invoke" or "read"`},
		{exitUsage, "connect help/desk --agent emacs", "vscode"},
		{exitFailed, "connect help/other --agent codex", "there is no toolset"},
		{exitFailed, "show bank__typo", `there is no tool "bank__typo"`},
		{exitUsage, "yank bank__pay", "name the version"},
		{exitUsage, "plugin show bank__pay", "NAMESPACE/NAME"},
	} {
		assert.Contains(t, s.run(c.code, strings.Fields(c.args)...), c.want, c.args)
	}
}

func TestConnectPrintsAFileWithNoSecretInIt(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Publish(hubtest.Manifest("bank/pay"))
	set := parse[api.Toolset](t, s.run(exitOK, "toolset", "set", "help/desk", "bank/pay", "--json"))
	for _, want := range agentconfig.All(agentconfig.Server{Toolset: "help/desk", URL: set.URL}) {
		code, stdout, stderr := execute(t, "connect", "help/desk", "--agent", want.Agent, "--url", s.URL, "--token", s.Token)
		require.Equal(t, exitOK, code, stderr)
		assert.Equal(t, want.Text+"\n", stdout)
		assert.Contains(t, stderr, want.File)
		assert.Contains(t, stderr, "--toolset help/desk")
		assert.NotContains(t, stdout+stderr, s.Token)
	}
	assert.NotContains(t, s.run(exitOK, "connect", "help/desk", "-a", "cursor", "--no-token"), "TOKEN")
	config := parse[agentconfig.Config](t, s.run(exitOK, "connect", "help/desk", "-a", "vscode", "--client-id", "editor", "--json"))
	assert.Contains(t, config.Text, `"clientId": "editor"`)
}

func TestAToolNameStandsForItsSkill(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	id := skill.ID{Namespace: "bank.retail", Name: "pay__now"}
	tool := tooldef.Name(id)
	_, plain := tooldef.ParseName(tool)
	require.False(t, plain, "only the hub can trace this name")
	s.PublishVersions(id.String(), "1.0.0", "1.1.0")

	assert.Equal(t, s.run(exitOK, "show", id.String()+"@1.0.0"), s.run(exitOK, "show", tool+"@1.0.0"))
	assert.Contains(t, s.run(exitOK, "rollout", tool), "1.1.0")
	s.run(exitOK, "invoke", tool+"@~1.0", "-p", `{"text": "hi"}`)
	hubtest.Eventually(t, "the call is logged", func() bool {
		return strings.Contains(s.run(exitOK, "calls", "--skill", tool), id.String()+"@1.0.0")
	})
	scheduled := s.run(exitOK, "schedule", "set", "daily", "--cron", "0 8 * * *", "--skill", tool+"@^1", "-p", `{"text": "hi"}`, "--json")
	assert.Equal(t, id.String()+"@^1", parse[api.Schedule](t, scheduled).Skill)
	assert.Contains(t, s.run(exitOK, "yank", tool+"@1.1.0"), "Yanked "+id.String()+"@1.1.0")
	assert.Contains(t, s.run(exitFailed, "verify", tool), id.String()+"@1.0.0 is not signed")
}

func TestAToolNameInstallsAndUpdatesItsPackage(t *testing.T) {
	s := newShell(t)
	s.PublishFiles("desk", map[string]string{"SKILL.md": skillText("todo", "Write it down.")})
	t.Chdir(t.TempDir())
	assert.Contains(t, s.run(exitOK, "install", "desk__todo", "--dir", "skills"), "Installed desk/todo@")
	assert.Contains(t, s.run(exitOK, "update", "desk__todo", "--dir", "skills"), "is up to date")
}
