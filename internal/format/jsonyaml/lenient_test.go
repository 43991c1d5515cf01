package jsonyaml_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/format/jsonyaml"
)

func TestLenientReadsWhatOtherParsersDo(t *testing.T) {
	deep := strings.Repeat("[", 2*jsonyaml.MaxDepth) + strings.Repeat("]", 2*jsonyaml.MaxDepth)
	for text, want := range map[string]string{
		`{"a": 1, "b": 1.50, "a": 2}`: `{"a":2,"b":1.50}`,
		"a: 1\nb: 1.50\na: 2":         `{"a":2,"b":1.50}`,
		`["\ud800"]`:                  "[\"\uFFFD\"]",
		`a: !!binary YQ==`:            `{"a":"YQ=="}`,
		deep:                          deep,
		"a: " + deep:                  `{"a":` + deep + "}",
	} {
		got, err := jsonyaml.Lenient([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, string(got))
	}
}

func TestLenientRefusesWhatCannotBeRead(t *testing.T) {
	for _, text := range []string{" ", `{"a": 1, "a": 2,}`, `{} {}`, "a: &a [*a]"} {
		_, err := jsonyaml.Lenient([]byte(text))
		require.Error(t, err, text)
	}
}
