package jsonyaml_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func TestPastedTextIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"```json\n{\"a\": 1}\n```\n":        "^line 1, .*Markdown code fence",
		"\r\n```yaml\r\na: 1\r\n```":        "^line 2, .*Markdown code fence",
		"~~~\n{}\n~~~":                      "^line 1, .*Markdown code fence",
		"Here it is:\n\n```yaml\na: 1\n```": "^line 3, .*Markdown code fence",
		"{}\n```":                           "^line 2, .*Markdown code fence",
		"// a skill\n{\"a\": 1}":            "^line 1, .*// starts a comment",
		"{\n  // why\n  \"a\": 1}":          "^line 2, column 3: // starts a comment",
		"{\"a\": 1,\n// why\n\"b\": 2}":     "^line 2, .*// starts a comment",
		"{\"a\": 1\n/* why */}":             "^line 2, .* starts a comment",
		"{}\n// end":                        "^line 2, .*// starts a comment",
		"\u00a0{}":                          "^line 1, .*no-break space",
		"{\n\u00a0\"a\": 1}":                "^line 2, .*no-break space",
		"{\n\"a\":\u00a01}":                 "^line 2, column 5: a no-break space",
		"{\n\"a\"\u00a0: 1}":                "^line 2, column 4: a no-break space",
		"a:\n\u00a0\u00a0b: 1":              "^line 2, column 1: a no-break space",
		"a:\n  b: 1\n \u00a0c: 2":           "^line 3, column 2: a no-break space",
		"a: 1\nb:\u00a02\nc: 3":             "^line 2, column 3: a no-break space",
		"a: 1\nb\u00a0: 2":                  "^line 2, column 2: a no-break space",
		"a:\n  -\u00a0x":                    "^line 2, column 4: a no-break space",
		"a: |\n\u00a0 text\nb: 1":           "^line 2, column 1: a no-break space",
		"a:\n\u3000b: 1":                    `^line 2, .*U\+3000`,
	} {
		_, err := jsonyaml.JSONOrYAML([]byte(text))
		require.Error(t, err, text)
		assert.Regexp(t, want, faultsOf(t, err, api.CodeMalformed)[0].Message, text)
	}
}

func TestValuesMayHoldFencesSlashesAndOddSpaces(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"a: |\n  ```\n  \u00a0b:\u00a01\n  // c\n": "{\"a\":\"```\\n\u00a0b:\u00a01\\n// c\\n\"}",
		"a: 5\u00a0km\nb:\n- 6\u00a0km":            "{\"a\":\"5\u00a0km\",\"b\":[\"6\u00a0km\"]}",
		"{\"a\": \"\u00a0// ```\"}":                "{\"a\":\"\u00a0// ```\"}",
	} {
		compact, err := jsonyaml.JSONOrYAML([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, string(compact))
	}
}
