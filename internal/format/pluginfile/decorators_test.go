package pluginfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/internal/format/pluginfile"
)

// decorated reads a plugin whose hooks/log.py has this source after its import, and lists that file's hooks.
func decorated(t require.TestingT, source string) (plugin *pluginfile.Plugin, hooks []string) {
	plugin, err := open(t, map[string]string{"plugin.yaml": head, "hooks/log.py": "from hermes.agent import agent\n" + source})
	require.NoError(t, err)
	for _, hook := range plugin.Hooks {
		if spec := hook.Spec; hook.File == "hooks/log.py" {
			hooks = append(hooks, fmt.Sprintln(spec.Name, spec.Event, spec.Priority, spec.Action.Function, spec.Action.Blocking))
		}
	}
	return plugin, hooks
}

func TestEverySpellingOfADecoratorReadsAlike(t *testing.T) {
	t.Parallel()
	noise := rapid.SampledFrom([]string{
		"", "# @agent.hook('on_error')\n", "'''\n@agent.hook('on_error')\ndef no(ctx): pass\n'''\n", "x = '\"\"\"' # '''\n",
		`y = "\"#"` + "\n", "class A:\n    def f(self): pass\n", "def g(): pass\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := noise.Draw(t, "before") + rapid.SampledFrom([]string{
			`@agent.hook("on_error", priority=-30)`, `@agent.hook('on_error', -30)  # (late)`, `@hermes.agent.agent.hook("on_error", -3_0)`,
			"@agent.hook(\n    priority = -30,  # first\n    event='on_error',\n)", "@timed\n@agent.hook('on_error', -30)\n@retry(3)",
		}).Draw(t, "decorator") + "\n" + rapid.SampledFrom([]string{"", "async "}).Draw(t, "async") + "def f(ctx): pass\n" + noise.Draw(t, "after")
		if rapid.Bool().Draw(t, "saved on Windows") {
			source = strings.ReplaceAll(source, "\n", "\r\n")
		}
		plugin, hooks := decorated(t, source)
		require.Empty(t, plugin.Faults)
		require.Equal(t, []string{"log_f on_error -30 f true\n"}, hooks)
	})
}

func TestEachDecoratorIsAHook(t *testing.T) {
	t.Parallel()
	plugin, hooks := decorated(t, `
@agent.hook("on_error")
@agent.hook("skill_published", 5)
def _Both(ctx): pass
@agent.hook("on_message")
def 审计(ctx): pass
`)
	assert.Empty(t, plugin.Faults)
	require.Len(t, hooks, 3)
	assert.Equal(t, []string{"log_both_on_error on_error 0 _Both true\n", "log_both_skill_published skill_published 5 _Both false\n"}, hooks[:2])
	assert.Regexp(t, `^log_\w{8} on_message 0 审计`, hooks[2])
}

func TestADecoratorThatCannotBeReadIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	const f = "\ndef f(ctx): pass\n"
	for source, want := range map[string]string{
		"\n@agent.hook(EVENT)" + f:                                "without running it",
		"\n@agent.hook" + f:                                       "without running it",
		"\n@agent.hook('on_error', priority=int('1'))" + f:        "without running it",
		"\n@agent.hook('on_error', priority=LOW)" + f:             "without running it",
		"\n@agent.hook('on_error', skill='pay')" + f:              "without running it",
		"\n@agent.hook('on_eror')" + f:                            `write "on_error"`,
		"\n@agent.hook('on_error')" + f + f:                       "two functions are named f",
		"\n@agent.hook('on_error')\nclass A: pass":                "top level",
		"class A:\n @agent.hook('on_error')\n def f(s): pass" + f: "top level",
	} {
		if plugin, _ := decorated(t, source); assert.Len(t, plugin.Faults, 1, source) {
			assert.Contains(t, plugin.Faults[0].Message, want, source)
			assert.Equal(t, "hooks/log.py:3", plugin.Faults[0].Place(), source)
		}
	}
}

func TestAHookWithNoDecoratorOfItsOwnIsRefused(t *testing.T) {
	t.Parallel()
	const normal = "\n@agent.hook('on_error')\ndef g(ctx): pass\n"
	for _, source := range []string{
		"\nhook = agent.hook\n@hook('on_error')\ndef f(ctx): pass",
		"def f(ctx): pass\nagent.hook('on_error')(f)",
		"from hermes import agent as a\na.hook('on_error')(print)",
		"a = hermes.agent.agent\r\non_error = a.hook('on_error')",
	} {
		for _, beside := range []string{"", normal} {
			if plugin, _ := decorated(t, source+beside); assert.Len(t, plugin.Faults, 1, source) {
				assert.Contains(t, plugin.Faults[0].Message, "write @agent.hook(...) above the function")
				assert.Equal(t, "hooks/log.py:3", plugin.Faults[0].Place(), source)
			}
		}
	}
	plugin, hooks := decorated(t, "print(settings.hook, my_agent.hook, 'see agent.hook')  # agent.hook"+normal)
	assert.Empty(t, plugin.Faults)
	assert.Len(t, hooks, 1)
}
