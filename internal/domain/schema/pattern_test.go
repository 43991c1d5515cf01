package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPatternWorksUnderEveryKeyword(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ pattern, fits, misfit string }{
		{`^(?!\.)(?!.*\.\.)[a-z.]+@[a-z]+\.com$`, "a.b@x.com", "a..b@x.com"},
		{`^\p{Script=Han}+$`, "汇率", "rate"},
		{`^a\sb$`, "a\u3000b", "a_b"},
		{`^(?<twice>.)\k<twice>$`, "aa", "ab"},
		{`^(?!x)`, "", "x"},
	} {
		for _, keyword := range []struct{ schema, value, code string }{
			{`{"properties":{"a":{"pattern":%s}}}`, `{"a":%s}`, "pattern_mismatch"},
			{`{"propertyNames":{"pattern":%s}}`, `{%s:1}`, "pattern_mismatch"},
			{`{"patternProperties":{%s:{"type":"integer"}},"additionalProperties":false}`, `{%s:1}`, "unknown_property"},
			{`{"patternProperties":{%s:{"type":"integer"}},"additionalProperties":{"type":"null"}}`, `{%s:1}`, "wrong_type"},
			{`{"allOf":[{"patternProperties":{%s:true}}],"unevaluatedProperties":false}`, `{%s:1}`, "schema_mismatch"},
		} {
			raw := fmt.Sprintf(keyword.schema, show(c.pattern))
			compiled := mustCompile(t, raw)
			assert.Empty(t, compiled.Validate(fmt.Appendf(nil, keyword.value, show(c.fits)), ""), raw)
			assert.Contains(t, summary(compiled.Validate(fmt.Appendf(nil, keyword.value, show(c.misfit)), "")), keyword.code, raw)
		}
		assert.Empty(t, mustCompile(t, withA(`{"format":"regex"}`)).Validate([]byte(`{"a":`+show(c.pattern)+`}`), ""))
	}
	assert.Equal(t, "wrong_format /a", summary(mustCompile(t, withA(`{"format":"regex"}`)).Validate([]byte(`{"a":"(?=a"}`), "")))
}

func TestAReferenceMayLeadThroughAPattern(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{`^x.`, `^(?=x)`} {
		compiled := mustCompile(t, `{"patternProperties":{"`+pattern+`":{"type":"null"}},"properties":{"a":{"$ref":"#/patternProperties/`+pattern+`"}}}`)
		assert.Equal(t, "wrong_type /a, wrong_type /xy", summary(compiled.Validate([]byte(`{"a":1,"xy":1}`), "")))
	}
}

func TestAPathologicalPatternIsStopped(t *testing.T) {
	t.Parallel()
	const pattern = `"^(?=a)(a|aa)+$"`
	// Each short text takes a few milliseconds, which is under the limit for one match.
	short := func(i int) string { return fmt.Sprintf(`"%s!%d"`, strings.Repeat("a", 20), i) }
	long := `"` + strings.Repeat("a", 80) + `!"`
	for _, c := range [][2]string{
		{withA(`{"pattern":` + pattern + `}`), `{"a":` + long + `}`},
		{withA(`{"not":{"pattern":` + pattern + `}}`), `{"a":` + long + `}`},
		{`{"patternProperties":{` + pattern + `:{}}}`, `{` + long + `:1}`},
		{`{"propertyNames":{"pattern":` + pattern + `}}`, `{` + long + `:1}`},
		{withA(`{"items":{"pattern":` + pattern + `}}`), `{"a":[` + list(20_000, short) + `]}`},
	} {
		faults := mustCompile(t, c[0]).Validate([]byte(c[1]), "/v")
		require.Equal(t, "too_costly /v", summary(faults), c[0])
		assert.Contains(t, faults[0].Message, pattern)
	}
}

func TestManyHonestTextsPassAPatternWithLookaround(t *testing.T) {
	t.Parallel()
	compiled := mustCompile(t, withA(`{"items":{"pattern":"^(?!\\.)(?!.*\\.\\.)[a-z0-9.]+@[a-z]+\\.com$"}}`))
	addresses := list(50_000, func(i int) string { return fmt.Sprintf(`"first.last%d@example.com"`, i) })
	assert.Empty(t, compiled.Validate([]byte(`{"a":[`+addresses+`]}`), ""))
}
