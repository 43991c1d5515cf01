package pluginfile_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/pluginfile"
)

const head = "name: kit\nversion: 1.2.0\n"

var parts = map[string]string{
	"skills/sum-up/skill.yaml": "name: sum_up\ndescription: Sums a week up.\nentry: main.py\nintents: [{positive: Sum it up}]\n",
	"skills/sum-up/main.py":    "def run(params): pass",
	"skills/sum-up/USAGE.md":   "Call it.",
	"hooks/on_task_end.py":     "def run(event): pass",
	"hooks/audit.yaml":         "event: on_error\naction: {type: script, entry: audit.py}",
	"hooks/audit.py":           "def run(event): pass",
	"jobs.yaml":                "jobs:\n- {name: daily, cron: '0 8 * * *', task: sum_up.send}",
}

func open(t require.TestingT, more map[string]string) (*pluginfile.Plugin, error) {
	all := maps.Clone(parts)
	maps.Copy(all, more)
	var files []bundle.File
	for path, content := range all {
		files = append(files, bundle.File{Path: path, Data: []byte(content)})
	}
	packed, err := bundle.New("", files)
	require.NoError(t, err)
	return pluginfile.Read(packed, "acme.labs")
}

func read(t require.TestingT, source string) *pluginfile.Plugin {
	plugin, err := open(t, map[string]string{"plugin.yaml": source})
	require.NoError(t, err)
	return plugin
}

func contents(plugin *pluginfile.Plugin) (lines []string) {
	for _, skill := range plugin.Skills {
		lines = append(lines, skill.ID().String()+"@"+skill.Version)
	}
	for _, hook := range plugin.Hooks {
		lines = append(lines, hook.Spec.Name+" "+hook.Spec.Event+" "+hook.Spec.Action.Entry)
	}
	for _, job := range plugin.Jobs {
		lines = append(lines, fmt.Sprint(job.Spec.Name, " ", job.Spec.Skill, " ", job.Spec.Context["action"]))
	}
	return lines
}

func codes(faults []api.Fault) (found []string) {
	for _, fault := range faults {
		found = append(found, fault.Code)
	}
	return found
}

func TestEveryWayToNameAPartReadsAlike(t *testing.T) {
	t.Parallel()
	choices := map[string][]string{
		"skills": {"", "sum_up", "[sum-up]", "[skills/sum-up/]", "[./skills/sum-up/skill.yaml]", `['skills\sum-up']`, "skills/", "[sum_up, sum-up]"},
		"hooks":  {"", "[audit, on_task_end]", "[audit.yaml, on_task_end.py]", "[hooks/audit, hooks/on_task_end.py]", "hooks/"},
		"jobs":   {"", "daily", "[daily]", "jobs.yaml", "[jobs]", "[./jobs.yaml]"},
	}
	rapid.Check(t, func(t *rapid.T) {
		source := head + "provides:\n"
		for _, kind := range []string{"skills", "hooks", "jobs"} {
			source += "  " + kind + ": " + rapid.SampledFrom(choices[kind]).Draw(t, kind) + "\n"
		}
		if rapid.Bool().Draw(t, "saved on Windows") {
			source = "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")
		}
		plugin := read(t, source)
		require.Empty(t, append(plugin.Faults, plugin.Warnings...))
		require.Equal(t, []string{
			"acme.labs/sum_up@1.2.0", "audit on_error hooks/audit.py", "on_task_end on_task_end hooks/on_task_end.py", "daily acme.labs/sum_up send",
		}, contents(plugin))
	})
}

func TestInlinePartsAndAnotherHostsFields(t *testing.T) {
	t.Parallel()
	plugin := read(t, `
name: kit
version: 1.10
author: The platform team
entrance: main.py
requires: {hermes: ">=2.0", hub: 1.0, plugins: [base>=1.2, other/tools]}
provides:
  skills: []
  hooks: {stop: {event: before_skill_call, action: {type: deny}}}
jobs: [{name: ping, cron: "@every 90s", task: "ops.eu/ping.fast@^1.2"}]
`)
	assert.Empty(t, plugin.Faults)
	assert.Equal(t, "1.10.0", plugin.Version)
	assert.Equal(t, map[string]string{"hub": "1.0", "acme.labs/base": ">=1.2", "other/tools": "*"}, plugin.Requires)
	assert.Equal(t, []string{"stop before_skill_call ", "ping ops.eu/ping@^1.2 fast", "daily acme.labs/sum_up send"}, contents(plugin))
	assert.Equal(t, []string{"version_completed", "hermes_ignored", "not_declared", "not_declared", "not_declared", "entrance_ignored"}, codes(plugin.Warnings))
}

func TestAHookTakesItsEventFromItsFilesName(t *testing.T) {
	t.Parallel()
	plugin, err := open(t, map[string]string{"plugin.yaml": head, "hooks/on_task_end.yaml": "action: {type: script, entry: on_task_end.py}"})
	require.NoError(t, err)
	assert.Empty(t, plugin.Faults)
	assert.Equal(t, []string{"audit on_error hooks/audit.py", "on_task_end on_task_end hooks/on_task_end.py"}, contents(plugin)[1:3])
	assert.Len(t, plugin.Hooks, 2)
}

func TestFaultsNameTheFix(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"version: 1.0.0":                        "has no name",
		"name: My Kit\nversion: 1.0.0":          `write "my_kit"`,
		"name: kit\nversion: 2030-03-01":        "is not SemVer",
		head + "requires: {base: soon}":         "not a version range",
		head + "requires: [kit]":                "requires itself",
		head + "permissions: [{files: all}, 1]": "is not a permission",
		head + "provides: [sum_up]":             "must be a mapping",
		head + "provides: {tools: [a]}":         `cannot provide "tools"`,
		head + "provides: {skills: [sum_op]}":   `did you mean "sum-up"?`,
		head + "provides: {skills: [../x]}":     "no such skill",
		head + "provides: {hooks: [audit.py]}":  "has no event",
		head + "provides: {jobs: [weekly]}":     "neither a file nor a job",
		head + "jobs: [{name: daily, task: a}]": "two jobs are named daily",
		head + "jobs: [{name: a, crn: x}]":      `did you mean "cron"?`,
	} {
		if faults := read(t, source).Faults; assert.NotEmpty(t, faults, source) {
			assert.Contains(t, faults[0].Message, want, source)
			assert.NotEmpty(t, faults[0].File, source)
		}
	}
	for _, source := range []string{"", "# nothing", "- a", "name: [", strings.Repeat("#", 1<<20)} {
		_, err := open(t, map[string]string{"plugin.yaml": source})
		assert.Equal(t, api.CodeInvalidPlugin, api.CodeOf(err), "%.20s", source)
	}
}
