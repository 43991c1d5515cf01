package jsonyaml_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

func faultsOf(t require.TestingT, err error, code api.Code) []api.Fault {
	var problem *api.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code)
	return problem.Errors
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestJSONReadsFilesAsTheyAreSaved(t *testing.T) {
	t.Parallel()
	const text = "{\r\n \"z\": \"汇率 😀 <&> \\\\u0000\",\r\n \"\\u0061\": 1.10\r\n}\r\n"
	saved := []string{text, "\uFEFF" + text}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		wide, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		saved = append(saved, wide)
	}
	for _, data := range saved {
		compact, err := jsonyaml.JSON([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, `{"z":"汇率 😀 <&> \\u0000","a":1.10}`, string(compact)) //nolint:testifylint // The bytes matter.
	}
	_, err := jsonyaml.JSON([]byte(nested(jsonyaml.MaxDepth)))
	assert.NoError(t, err)
}

func TestJSONSaysWhereItIsBroken(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ text, code, says string }{
		{" \n", "empty", "empty"},
		{"{\n\"a\":\"\xff\"}", "not_utf8", "line 2, column 6"},
		{"\uFEFF{\"a\":\"\xff\"}", "syntax", "UTF-8"},
		{`{"a":"\u0000"}`, "nul_character", "line 1, column 6"},
		{`{"\u0000":1}`, "nul_character", "line 1, column 2"},
		{`{"a":"\ud83d"}`, "half_surrogate", "column 7"},
		{`{"a":"\uDE00 and more"}`, "half_surrogate", "column 7"},
		{"{\"a\":1,\n \"\\u0061\":2}", "duplicate_key", "line 2, column 2"},
		{"{\"a\":1,\n}", "trailing_comma", "remove the comma"},
		{`{"汇":[1,]}`, "trailing_comma", "column 8"},
		{`{} {}`, "trailing_data", "column 4"},
		{`{"a":1`, "syntax", "ends early"},
		{`{'a':1}`, "syntax", "double quotes"},
		{nested(65), "too_deep", "column 65"},
		{nested(100_000), "too_deep", "column 65"},
	} {
		for _, read := range []func([]byte) ([]byte, error){jsonyaml.JSON, jsonyaml.JSONOrYAML} {
			_, err := read([]byte(test.text))
			faults := faultsOf(t, err, api.CodeMalformed)
			require.Len(t, faults, 1, "%.40q", test.text)
			assert.Equal(t, test.code, faults[0].Code, "%.40q", test.text)
			assert.Contains(t, faults[0].Message, test.says)
			assert.NotContains(t, faults[0].Pointer, "\x00")
		}
	}
}

func TestJSONListsEveryFaultThatItCanReach(t *testing.T) {
	t.Parallel()
	_, err := jsonyaml.JSON([]byte(`{"a":{"b":1,"b":2},"c":["\u0000"],}`))
	faults := faultsOf(t, err, api.CodeMalformed)
	require.Len(t, faults, 3)
	assert.Equal(t, "/a/b", faults[0].Pointer)
	assert.Equal(t, "/c/0", faults[1].Pointer)
}

func TestAnyTextGivesJSONOrAProblem(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		"{", "}", "[", "]", ",", ": ", ":", "\n", "  ", "- ", `"a"`, "a", "1", "&x ", "*x", "<<: ", "---\n", `"\0"`, "!!int ", "? ", "\xff",
	})
	rapid.Check(t, func(t *rapid.T) {
		compact, err := jsonyaml.JSONOrYAML([]byte(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")))
		if err != nil {
			require.NotEmpty(t, faultsOf(t, err, api.CodeMalformed))
			return
		}
		again, err := jsonyaml.JSON(compact)
		require.NoError(t, err)
		require.Equal(t, compact, again)
	})
}

func BenchmarkJSON(b *testing.B) {
	body := []byte(`{"q": "What is a dollar worth in euros?", "limit": 8, "tag": ["finance", "currency"]}`)
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			_, _ = jsonyaml.JSON(body)
		}
	})
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			_ = jsonyaml.Decode(body, new(api.DiscoverRequest))
		}
	})
	b.Run("reference", func(b *testing.B) {
		for b.Loop() {
			_ = json.Unmarshal(body, new(api.DiscoverRequest))
		}
	})
}
