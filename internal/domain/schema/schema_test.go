package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func mustCompile(t require.TestingT, raw string) *Schema {
	compiled, faults := Compile([]byte(raw), "")
	require.Empty(t, faults)
	return compiled
}

func summary(faults []api.Fault) string {
	var parts []string
	for _, fault := range faults {
		parts = append(parts, fault.Code+" "+fault.Pointer)
	}
	return strings.Join(parts, ", ")
}

func withA(schema string) string { return `{"properties":{"a":` + schema + `}}` }

func list(n int, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func TestCompileRefuses(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(file, []byte(`{}`), 0o600))
	doubling := list(40, func(i int) string {
		return fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%[2]d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	})
	for _, c := range [][2]string{
		{`[]`, "invalid_schema /s"},
		{`{} {}`, "invalid_json /s"},
		{`{"required":[[]]}`, "invalid_schema /s/required/0"},
		{withA(`{"type":"str"}`), "invalid_schema /s/properties/a/type"},
		{`{"$ref":"file://` + file + `"}`, "external_ref /s/$ref"},
		{`{"$ref":"#/x","x":{"$ref":"` + file + `"}}`, "external_ref /s/x/$ref"},
		{`{"$schema":"file://` + file + `"}`, "unknown_draft /s/$schema"},
		{`{"$ref":"#/nowhere"}`, "unresolved_ref /s/$ref"},
		{`{"$ref":"#"}`, "invalid_schema /s"},
		{`{"maximum":1e1000001}`, "number_out_of_range /s/maximum"},
		{`{"pattern":"(?=a"}`, "invalid_pattern /s/pattern"},
		{`{"pattern":"` + strings.Repeat("a{999}", 200) + `"}`, "schema_too_complex /s/pattern"},
		{`{"$ref":"#/$defs/0","$defs":{` + doubling + `,"40":{}}}`, "schema_too_complex /s"},
		{`{"allOf":[` + list(3000, func(int) string { return "{}" }) + `]}`, "schema_too_complex /s"},
		{strings.Repeat(`{"not":`, 70) + "{}" + strings.Repeat("}", 70), "too_deep /s"},
	} {
		compiled, faults := Compile([]byte(c[0]), "/s")
		assert.Nil(t, compiled, truncate(c[0]))
		assert.Equal(t, c[1], summary(faults), truncate(c[0]))
	}
}

func TestValidate(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{`{}`, `[]`, "wrong_type /v"},
		{`{"required":["a"]}`, `{}`, "required /v"},
		{`{}`, `{"a":1,"a":2}`, "duplicate_key /v"},
		{`{}`, `{"a":"\":"}`, ""},
		{`{}`, `{"a":[1e-1000001]}`, "number_out_of_range /v/a/0"},
		{`{"properties":{"城/市":{"type":"string"}}}`, `{"城/市":1}`, "wrong_type /v/城~1市"},
		{withA(`{"pattern":"^[\\u4e00-\\u9fa5]+\\ud83d\\ude00$"}`), `{"a":"汇率😀"}`, ""},
		{withA(`{"pattern":"^[\\u4e00-\\u9fa5]+$"}`), `{"a":"rate"}`, "pattern_mismatch /v/a"},
		{withA(`{"enum":[1,{"b":null}]}`), `{"a":1.0}`, ""},
		{withA(`{"enum":[1]}`), `{"a":"1"}`, "not_in_enum /v/a"},
		{withA(`{"uniqueItems":true}`), `{"a":[10,1e1]}`, "duplicate_item /v/a"},
		{withA(`{"anyOf":[{"type":"null"},{"minimum":2}]}`), `{"a":1}`, "out_of_range /v/a"},
		{`{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"a":{"format":"date"}}}`, `{"a":"x"}`, "wrong_format /v/a"},
		{`{"$schema":"https://json-schema.org/draft/2019-09/schema","dependentRequired":{"a":["b"]}}`, `{"a":1}`, "schema_mismatch /v"},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"items":[{"const":1}]}}}`, `{"a":[2]}`, "not_in_enum /v/a/0"},
		{`{"$schema":"http://json-schema.org/draft-06/schema#","properties":{"a":{"enum":[1]}}}`, `{"a":2}`, "not_in_enum /v/a"},
		{`{"$schema":"http://json-schema.org/draft-04/schema#","properties":{"a":{"minimum":1,"exclusiveMinimum":true}}}`, `{"a":1}`, "out_of_range /v/a"},
		{
			`{"properties":{"a":{"$ref":"#/$defs/t"}},"$defs":{"t":{"items":{"allOf":[{"$ref":"#/$defs/t"},{"$ref":"#/$defs/t"}]}}}}`,
			`{"a":` + strings.Repeat("[", 60) + strings.Repeat("]", 60) + `}`, "too_costly /v",
		},
		{withA(`{"pattern":"(a{1,30}){1,30}b"}`), `{"a":"` + strings.Repeat("a", 100_000) + `"}`, "too_costly /v"},
	} {
		assert.Equal(t, c[2], summary(mustCompile(t, c[0]).Validate([]byte(c[1]), "/v")), c[0])
	}
}

func TestLargeHonestValuesPass(t *testing.T) {
	t.Parallel()
	codes := list(5000, func(i int) string { return fmt.Sprintf(`"c%d"`, i) })
	for _, c := range [][2]string{
		{`{"pattern":"^[A-Za-z0-9+/]*={0,2}$"}`, `"` + strings.Repeat("A", 4<<20) + `"`},
		{`{"items":{"type":"integer","minimum":0}}`, "[" + strings.Repeat("0,", 2<<20) + "0]"},
		{`{"items":{"enum":[` + codes + `]}}`, "[" + strings.Repeat(`"c4999",`, 1<<19) + `"c1"]`},
		{`{"uniqueItems":true,"items":{"properties":{"id":{"pattern":"^[a-z0-9]{1,255}$"}}}}`, "[" + list(240_000, func(i int) string { return fmt.Sprintf(`{"id":"x%d"}`, i) }) + "]"},
	} {
		assert.Empty(t, mustCompile(t, withA(c[0])).Validate([]byte(`{"a":`+c[1]+`}`), ""), truncate(c[0]))
	}
}

func TestConcurrentCallsGiveTheSameCappedFaults(t *testing.T) {
	t.Parallel()
	compiled := mustCompile(t, `{"additionalProperties":{"enum":["x"]}}`)
	value := []byte("{" + list(300, func(i int) string { return fmt.Sprintf(`"k%d":7`, i) }) + "}")
	want := compiled.Validate(value, "")
	require.Len(t, want, maxFaults)
	assert.Equal(t, `7 does not fit: must be one of ["x"]; use a listed value`, want[0].Message)
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { assert.Equal(t, want, compiled.Validate(value, "")) })
	}
	calls.Wait()
}

func TestRejectsEmpty(t *testing.T) {
	t.Parallel()
	assert.True(t, mustCompile(t, `{"anyOf":[{"required":["a"]},{"minProperties":2}]}`).RejectsEmpty())
	assert.False(t, mustCompile(t, withA(`{"required":["b"]}`)).RejectsEmpty())
}
