package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCompletion(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"cred":                               "credential",
		"credential ":                        "set list delete",
		"help token re":                      "revoke",
		"namespace set acme --vis":           "--visibility",
		"namespace set acme --no-":           "--no-require-signature",
		"namespace set acme --visibility p":  "public private",
		"namespace set a --visibility = pu":  "public",
		"plugin stage --namespace list --dr": "--dry-run",
		"install --agent co":                 "codex",
		"token create x --scope a":           "approve admin",
		"completion ":                        "bash zsh fish",
		"publish ":                           "",
		"bridge -- --":                       "",
	} {
		code, stdout, stderr := execute(t, append([]string{completeWord}, strings.Split(typed, " ")...)...)
		assert.Equal(t, exitOK, code, stderr)
		assert.ElementsMatch(t, strings.Fields(want), strings.Fields(stdout), typed)
	}
}

func TestHelpIsACommand(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"", "token", "token create", "help"} {
		_, want, _ := execute(t, strings.Fields(command+" --help")...)
		code, stdout, _ := execute(t, strings.Fields("help "+command)...)
		assert.Equal(t, exitOK, code)
		assert.Equal(t, want, stdout)
		assert.Contains(t, stdout, "Usage: skillshub "+command)
	}
	code, _, _ := execute(t, "help", "nonsense")
	assert.Equal(t, exitUsage, code)
}

func TestEveryCommandHasAReader(t *testing.T) {
	t.Parallel()
	parser, err := newParser(&Commands{}, nil)
	require.NoError(t, err)
	for _, command := range parser.Model.Children {
		if assert.NotNil(t, command.Group, "%s needs a group tag", command.Name) {
			assert.Contains(t, readers, *command.Group, command.Name)
		}
	}
}
