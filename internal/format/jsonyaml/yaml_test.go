package jsonyaml_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func TestYAMLStaysAsTyped(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"z: 1.10\nd: 2024-01-31\nn: no\nq: '1'\no: 007\nt: True\ne:\n": `{"z":1.10,"d":"2024-01-31","n":"no","q":"1","o":"007","t":true,"e":null}`,
		"big: 123456789012345678901234567890":                          `{"big":123456789012345678901234567890}`,
		"\uFEFF---\r\na: |\r\n  one\r\n  two\r\n---\r\n":               `{"a":"one\ntwo\n"}`,
		"a: &x {k: 1, l: 2}\nb: {<<: *x, k: 3}\nc: [*x]":               `{"a":{"k":1,"l":2},"b":{"k":3,"l":2},"c":[{"k":1,"l":2}]}`,
		"200: !!str 5": `{"200":"5"}`,
	} {
		compact, err := jsonyaml.JSONOrYAML([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, string(compact))
	}
}

func TestYAMLRefusals(t *testing.T) {
	t.Parallel()
	aliases, merges := "a0: &a0 [x]\n", "a0: &a0 {}\n"
	for i := 1; i < 40; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	for text, code := range map[string]string{
		"# only a comment":   "empty",
		"a: 1\n---\nb: 2":    "several_documents",
		"a: 1\na: 2":         "duplicate_key",
		"a: b: c":            "syntax",
		`a: "\0"`:            "nul_character",
		"a: {{params.text}}": "key_not_text",
		"a: !include x.yaml": "yaml_tag",
		"a: &a [*a]":         "too_deep",
		"a: &a {<<: *a}":     "bad_merge",
		"a: " + nested(64):   "too_deep",
		aliases:              "alias_expansion",
		merges:               "alias_expansion",
	} {
		_, err := jsonyaml.JSONOrYAML([]byte(text))
		assert.Equal(t, code, faultsOf(t, err, api.CodeMalformed)[0].Code, text)
	}
}
