package manifest_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

type fields = map[string]any

// build returns a manifest that draws no warning, with some fields replaced.
func build(t require.TestingT, changes fields) []byte {
	spec := fields{
		"namespace": "finance", "name": "get_rate", "version": "1.4.0",
		"description":  "Gives today's rate between two currencies. It does not trade.",
		"intents":      []fields{{"positive": "今天英镑兑港币的汇率"}},
		"input_schema": raw(`{"required":["to"],"properties":{"to":{"type":"string","description":"ISO code","example":"EUR"}}}`),
	}
	maps.Copy(spec, changes)
	data, err := json.MarshalIndent(fields{"$schema": "manifest.schema.json", "schema_version": "1.2", "skill": spec}, "", " ")
	require.NoError(t, err)
	return data
}

func raw(text string) json.RawMessage { return json.RawMessage(text) }

func refusal(t require.TestingT, data []byte) *api.Problem {
	_, err := manifest.Parse(data)
	var problem *api.Problem
	require.ErrorAs(t, err, &problem)
	return problem
}

func places(faults []api.Fault) (pointers []string) {
	for _, fault := range faults {
		pointers = append(pointers, fault.Pointer)
	}
	return pointers
}

func TestParseReadsFilesAsTheyAreSaved(t *testing.T) {
	t.Parallel()
	const description = "Runs a | b; c && `d` in <script>alert(1)</script>"
	clean := string(build(t, fields{"description": description, "dependencies": []string{"geo/find@^1.4"}}))
	want, err := manifest.Parse([]byte(clean))
	require.NoError(t, err)
	assert.Empty(t, want.Warnings)
	assert.Equal(t, description, want.Description)
	assert.Equal(t, "geo/find@^1.4", want.Needs[0].String())
	assert.True(t, want.Input.RejectsEmpty())
	assert.Nil(t, want.Output)
	assert.Equal(t, 3*time.Second, manifest.Timeout(&want.Spec))

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, data := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), wide} {
		got, err := manifest.Parse([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, want.JSON, got.JSON)
		assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(data))), got.Digest)
	}
}

func TestParseReadsUnquotedVersionsAsTyped(t *testing.T) {
	t.Parallel()
	const text = "schema_version: 1.10\nskill:\n  namespace: a\n  name: b\n  input_schema: {}\n  version: 1.10"
	assert.Contains(t, refusal(t, []byte(text)).Detail, `write "1.10.0"`)
	m, err := manifest.Parse([]byte(text + ".0"))
	require.NoError(t, err)
	assert.Contains(t, string(m.JSON), `"schema_version":"1.10"`)
	assert.Equal(t, []string{"/schema_version"}, places(refusal(t, []byte(strings.Replace(text, "1.10", "1.1", 1)+".0")).Errors))
}

func TestParseNamesEachFaultOnce(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		field       string
		value       any
		place, says string
	}{
		{"namespace", "AcmeHQ", "", `write "acmehq"`},
		{"name", "", "", ""},
		{"version", "v1.2", "", `write "1.2.0"`},
		{"endpoint", "http://localhost:{PORT}", "", "{PORT}"},
		{"description", strings.Repeat("汇", 4097), "", "096"},
		{"timeout_ms", 300_001, "", "300"},
		{"timeout_ms", raw("3000.5"), "", "whole number"},
		{"timeout_ms", raw("1e1000001"), "", "whole number"},
		{"tags", make([]int, 5000), "", "shorten it to 50"},
		{"tags", "finance", "", "a list"},
		{"input_schema", "{}", "", "object"},
		{"output_schema", raw(`{"properties":{"a":{"type":"text"}}}`), "/properties/a/type", ""},
		{"intents", slices.Repeat([]fields{{"positive": "a"}}, 101), "", "100"},
		{"intents", []fields{{"positive": "a", "negative": "b"}}, "/0", "either"},
		{"intents", []string{"a"}, "/0", "object"},
		{"examples", raw(`[{"params":{"to":1}}]`), "/0/params/to", "string"},
		{"examples", slices.Repeat([]any{raw(`{"params":{"to":"a"},"smoke":true}`)}, 11), "/10/smoke", "at most 10"},
		{"permissions", []string{"files read"}, "/0", "no space"},
		{"dependencies", []string{"a/b@soon"}, "/0", "range"},
		{"dependencies", []string{"finance/get-rate@^1"}, "/0", "itself"},
		{"dependencies", []string{"a/b_c@^1", "a/b-c@^2"}, "/1", "twice"},
		{"capabilities", []string{"Deep Review"}, "/0", "lower-case"},
		{"fallback", raw(`[{"prompt":"a"},{"skill":"a/b"}]`), "/0", "move it to the end"},
		{"fallback", raw(`[{"capability":"a","skill":"a/b"}]`), "/0", "exactly one"},
		{"fallback", raw(`[{"skill":"b"}]`), "/0/skill", "namespace/name"},
	} {
		problem := refusal(t, build(t, fields{test.field: test.value}))
		assert.Equal(t, api.CodeInvalidManifest, problem.Code)
		assert.Equal(t, []string{"/skill/" + test.field + test.place}, places(problem.Errors), problem)
		assert.Contains(t, problem.Detail, test.says)
	}
}

func TestParseListsTheFaultsOfAllChecks(t *testing.T) {
	t.Parallel()
	problem := refusal(t, build(t, fields{"tags": 1, "version": "1", "timeout_ms": 0, "examples": raw(`[{"params":{"to":1}}]`)}))
	assert.ElementsMatch(t, []string{"/skill/tags", "/skill/version", "/skill/timeout_ms", "/skill/examples/0/params/to"}, places(problem.Errors))

	problem = refusal(t, []byte(`{"skill":{"namespace":"a","name":"b","version":"1.0.0","inputSchema":{}}}`))
	assert.Equal(t, []string{"/skill/input_schema"}, places(problem.Errors))
	assert.Contains(t, problem.Detail, `rename "inputSchema"`)
	assert.Equal(t, []string{"/skill"}, places(refusal(t, []byte(`{"name":"b"}`)).Errors))
	assert.Len(t, refusal(t, []byte(`{"skill":{}}`)).Errors, 4)
	assert.Equal(t, api.CodeMalformed, refusal(t, []byte(`{"skill":{},}`)).Code)
	assert.Equal(t, api.CodeTooLarge, refusal(t, make([]byte, manifest.MaxBytes+1)).Code)
}

func TestUnknownFieldsAreKeptAndOverrideNothing(t *testing.T) {
	t.Parallel()
	m, err := manifest.Parse([]byte(`{"skill":{"namespace":"a","name":"b","Name":"other","version":"1.0.0","input_schema":{}}}`))
	require.NoError(t, err)
	assert.Equal(t, "b", m.Name)
	assert.Contains(t, string(m.JSON), `"Name":"other"`)
	assert.Equal(t, []string{"/schema_version", "/skill/name", "/skill/description", "/skill/intents", "/skill/Name"}, places(m.Warnings))
	loaded, err := manifest.Load(m.JSON)
	require.NoError(t, err)
	assert.Equal(t, m.Spec, loaded)
}

func TestCoaching(t *testing.T) {
	t.Parallel()
	for code, changes := range map[string]fields{
		"name_not_verb_noun":        {"name": "currency_converter"},
		"thin_description":          {"description": "查汇率"},
		"long_description":          {"description": strings.Repeat("rate ", 300)},
		"no_intents":                {"intents": []fields{{"negative": "Buy dollars"}}},
		"param_without_description": {"input_schema": raw(`{"properties":{"to":{}}}`), "examples": raw(`[{"params":{"to":1}}]`)},
		"param_without_example":     {"input_schema": raw(`{"properties":{"to":{"description":"ISO code"}}}`)},
	} {
		m, err := manifest.Parse(build(t, changes))
		require.NoError(t, err)
		require.Len(t, m.Warnings, 1, code)
		assert.Equal(t, code, m.Warnings[0].Code)
		if strings.HasPrefix(code, "param") {
			assert.Equal(t, "/skill/input_schema/properties/to", m.Warnings[0].Pointer)
		}
	}
}

func specFields() (names []string) {
	for field := range reflect.TypeFor[api.Spec]().Fields() {
		names = append(names, strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"))
	}
	return names
}

func TestSchemaDescribesEveryField(t *testing.T) {
	t.Parallel()
	described := gjson.GetBytes(api.ManifestSchema, "properties.skill.properties").Map()
	assert.ElementsMatch(t, specFields(), slices.Collect(maps.Keys(described)))
}

func TestWhatParsesLoadsTheSame(t *testing.T) {
	t.Parallel()
	values := rapid.SampledFrom([]string{`null`, `true`, `5`, `5.0`, `""`, `"a"`, `[]`, `["a/b"]`, `[null]`, `{}`, `[{}]`, `[{"params":{"to":"a"},"Params":1}]`})
	rapid.Check(t, func(t *rapid.T) {
		field := rapid.SampledFrom(specFields()).Draw(t, "field")
		m, err := manifest.Parse(build(t, fields{field: raw(values.Draw(t, "value"))}))
		if err != nil {
			require.Equal(t, api.CodeInvalidManifest, api.CodeOf(err))
			return
		}
		loaded, err := manifest.Load(m.JSON)
		require.NoError(t, err)
		require.Equal(t, m.Spec, loaded)
	})
}
