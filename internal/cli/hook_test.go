package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestAHookActsFromSetToDelete(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Publish(hubtest.Manifest("bank/pay"))
	assert.Contains(t, s.run(exitOK, "hook", "list"), "no hooks")

	file := save(t, "hook.yaml", "\ufeffevent: before_skill_call\r\nwhen: params.text == 'all'\r\naction: {type: deny, message: not all of it}\r\n")
	assert.Equal(t, "Saved hook cap: deny at before_skill_call, in *.\n", s.run(exitOK, "hook", "set", "cap", file))
	assert.Regexp(t, `cap +before_skill_call +deny +0 +\* +params.text == 'all'`, s.run(exitOK, "hook", "list"))
	assert.Contains(t, s.run(exitFailed, "invoke", "bank/pay", "-p", `{"text": "all"}`), "DENIED: not all of it")
	s.run(exitOK, "invoke", "bank/pay", "-p", `{"text": "some"}`)

	assert.JSONEq(t, `{"deleted": "cap"}`, s.run(exitOK, "hook", "delete", "cap", "--json"))
	s.run(exitOK, "invoke", "bank/pay", "-p", `{"text": "all"}`)
	assert.Contains(t, s.run(exitFailed, "hook", "show", "cap"), "NOT_FOUND")
	assert.Contains(t, s.run(exitUsage, "hook", "show", ""), "it is empty")
}

func TestWhatHookShowPrintsCanBeSetAgain(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	file := save(t, "hook.json", `{"event": "on_task_end", "priority": 3, "action": {"type": "webhook", "url": "`+s.Endpoint.URL+`"}}`)
	saved := s.run(exitOK, "hook", "set", "audit", file)
	shown := s.run(exitOK, "hook", "show", "audit")
	secret := parse[api.Hook](t, shown).Secret
	assert.NotEmpty(t, secret)

	assert.JSONEq(t, shown, s.run(exitOK, "hook", "set", "audit", save(t, "shown.json", shown), "--json"))
	assert.NotContains(t, saved+s.run(exitOK, "hook", "list", "--json"), secret)
}

func TestAFaultyHookFileIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for content, want := range map[string]string{
		"event: on_message\nwhne: 'false'\naction: {type: deny}":     "whne",
		"event: on_message\nwhen: skill.nmae\naction: {type: deny}":  "skill.name",
		"event: on_mesage\naction: {type: deny}":                     `write "on_message"`,
		"event: on_message\naction: {type: quota, limit: 1}":         "window",
		"event: on_message\naction: {type: deny}\nevent: on_error\n": "MALFORMED",
	} {
		assert.Contains(t, s.run(exitFailed, "hook", "set", "bad", save(t, "hook.yaml", content)), want)
	}
	assert.JSONEq(t, "[]", s.run(exitOK, "hook", "list", "--json"))
}
