package runner

import (
	"bytes"
	"encoding/json"
	"fmt"

	"skillshub/internal/format/manifest"
)

// keepDeclaredResult overrules the Python launcher where it took a result for an error: a report on some
// other job may have the status "error" too. The output schema must declare that field, and any code beside it.
func keepDeclaredResult(stdout []byte, m *manifest.Manifest) []byte {
	var reply struct {
		Returned json.RawMessage `json:"run_returned"`
	}
	var fields map[string]any
	if !declares(m.OutputSchema, "status") || json.Unmarshal(stdout, &reply) != nil || reply.Returned == nil {
		return stdout
	}
	_ = json.Unmarshal(reply.Returned, &fields) // fails only for a number out of range, and reads the other fields
	for _, code := range []string{"code", "error_code"} {
		if fields[code] != nil && !declares(m.OutputSchema, code) {
			return stdout
		}
	}
	if len(m.CheckResult(reply.Returned)) > 0 {
		return stdout
	}
	return fmt.Appendf(nil, `{"status": "ok", "result": %s}`, reply.Returned)
}

// declares tells whether a schema names a property of its root. In one that is built of others, any mention counts.
func declares(schema []byte, property string) bool {
	var root struct {
		Properties          map[string]json.RawMessage
		Ref                 string `json:"$ref"`
		AllOf, AnyOf, OneOf json.RawMessage
	}
	if json.Unmarshal(schema, &root) != nil {
		return false
	}
	if root.Ref != "" || root.AllOf != nil || root.AnyOf != nil || root.OneOf != nil {
		return bytes.Contains(schema, []byte(`"`+property+`"`))
	}
	return root.Properties[property] != nil
}
