package skillfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/skillfile"
)

func script(lines string) files {
	return files{"skill.yaml": minimal + lines, "bin/main.py": "", "USAGE.md": "Ask for one pair.\n"}
}

const entry = "entry: ./bin/main.py\n"

func TestAScriptBecomesAManifest(t *testing.T) {
	t.Parallel()
	s, err := skillfile.Read(pack(t, "elsewhere", script(entry+`namespace: money
version: 1.10
display_name: Rates
timeout: 1.5
idempotent: true
intents: [{positive: how much is a euro}]
params:
  - {name: to, type: str, required: yes, description: A currency, enum: [EUR, NO]}
  - name: days
    type: int
    example: 7
idempotnt: true
`)), skillfile.Options{})
	require.NoError(t, err)
	m, err := s.Manifest(s.Version)
	require.NoError(t, err)
	assert.Equal(t, api.KindScript, s.Kind)
	assert.Equal(t, api.Spec{
		Namespace: "money", Name: "rate", Version: "1.10.0", Title: "Rates", Description: about, Usage: "Ask for one pair.",
		Entry: "bin/main.py", TimeoutMS: 1500, Idempotent: true, Intents: []api.Intent{{Positive: "how much is a euro"}},
		InputSchema: []byte(`{"type":"object","properties":{"to":{"type":"string","description":"A currency","enum":["EUR","NO"]},` +
			`"days":{"type":"integer","example":7}},"required":["to"]}`),
	}, m.Spec)
	assert.Equal(t, []string{
		"skill.yaml:5 version_completed", "skill.yaml:1 name_not_verb_noun", "skill.yaml:12 param_without_description", "skill.yaml:15 unknown_field",
	}, placed(m.Warnings))
}

func TestParamsMayBeAMapping(t *testing.T) {
	t.Parallel()
	_, m := accept(t, script(entry+"params:\n  to: {type: string, required: true}\n"))
	assert.JSONEq(t, `{"type":"object","properties":{"to":{"type":"string"}},"required":["to"]}`, string(m.InputSchema))
}

func TestAScriptWithoutUsageIsWarned(t *testing.T) {
	t.Parallel()
	contents := script(entry)
	delete(contents, "USAGE.md")
	_, m := accept(t, contents)
	assert.Contains(t, placed(m.Warnings), "USAGE.md missing_usage")
}

func TestAWrongScriptIsRefusedAtItsLine(t *testing.T) {
	t.Parallel()
	for lines, want := range map[string]string{
		"":                                              "1 missing_entry",
		"entry: main.py":                                "3 entry_not_found",
		"entry: ../bin/main.py":                         "3 entry_not_found",
		"skill: {name: rate}":                           "3 manifest_in_package",
		entry + "version: latest":                       "4 invalid_version",
		entry + "timeout: 30000":                        "4 invalid_timeout",
		entry + "timeout: 0":                            "4 invalid_timeout",
		entry + "timeout: 3\ntimeout_ms: 3":             "4 field_twice",
		entry + "params: []\ninput_schema: {}":          "4 field_twice",
		entry + "endpoint: https://example.com":         "4 endpoint_in_script",
		entry + "dependencies:\n- python>=3.8":          "5 invalid_dependency",
		entry + "params: to":                            "4 invalid_params",
		entry + "params:\n- type: string":               "5 invalid_param",
		entry + "params:\n- name: a\n- name: a":         "6 duplicate_param",
		entry + "params:\n- name: a\n  type: tx":        "6 invalid_param",
		entry + "params:\n- name: a\n  require: true":   "6 invalid_param",
		entry + "params:\n- name: a\n  required: maybe": "6 invalid_param",
	} {
		_, err := skillfile.Read(pack(t, "rate", script(lines)), inMoney)
		assert.Equal(t, []string{"skill.yaml:" + want}, placed(faults(t, err)), lines)
	}
	_, err := skillfile.Read(pack(t, "rate", script("entry: Main.py")), inMoney)
	assert.ErrorContains(t, err, `did you mean "bin/main.py"?`)
}
