//go:build e2e

package runner

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestE2EAReturnedErrorIsToldFromAResultWithAStatus(t *testing.T) {
	t.Parallel()
	r := sandboxed(t)
	const (
		report = `{"properties": {"status": {"type": "string"}}}`
		failed = `{"status":"error","message":"disk full"}`
		coded  = `{"status":"error","code":"E1"}`
	)
	// With no want, what it returned is its result.
	for _, test := range []struct{ returned, schema, want string }{
		{returned: failed, want: "error ERROR: disk full"},
		{returned: `{"status":"error","message":"no","result":None}`, want: "error ERROR: no"},
		{returned: `{"status":"error","error_message":"no"}`, want: "error ERROR: no"},
		{returned: `{"status":"error","error_code":"X","message":"no"}`, want: "error X: no"},
		{returned: `{"status":"error","error":{"code":"NOT_FOUND","message":"gone"}}`, want: "error NOT_FOUND: gone"},
		{returned: `{"status":"error","error":{"room":["taken"]}}`, want: `error ERROR: {"room": ["taken"]}`},
		{returned: `{"status":"error","error":ValueError("no")}`, want: "error ERROR: no"},
		{returned: `{"status":"error"}`, want: "error ERROR: "},
		{returned: `{"status":"timeout","code":"SKILL_TIMEOUT"}`, want: "timeout SKILL_TIMEOUT: "},
		{returned: `{"status":"timeout","host":"db"}`},
		{returned: `{"status":"error","build":7}`},
		{returned: `{"status":"error","message":"3 tests failed","build":7}`},

		{returned: failed, schema: report},
		{returned: failed, schema: `{"$ref": "#/$defs/job", "$defs": {"job": ` + report + `}}`},
		{returned: coded, schema: `{"properties": {"status": {}, "code": {}}}`},
		{returned: coded, schema: report, want: "error E1: "},
		{returned: failed, schema: `{"properties": {"status": {"const": "done"}}}`, want: "error ERROR: disk full"},
		{returned: failed, schema: `{"properties": {"order": ` + report + `}}`, want: "error ERROR: disk full"},
	} {
		s := testScript{source: "def run(params): return " + test.returned, outputSchema: test.schema}
		assert.Equal(t, cmp.Or(test.want, test.returned), s.answer(t, r), test.schema)
	}
}
