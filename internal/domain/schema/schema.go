// Package schema compiles, applies and compares the JSON Schemas that
// publishers write. It is the only user of the jsonschema library, and checks all
// input first, because the library assumes that its input is trusted.
//
// A schema is a JSON object in draft 2020-12, or in the draft that its $schema
// names. A root with no type is an object. Formats are asserted; the content
// keywords are annotations. References stay inside the document, so no file or
// URL is ever read. Patterns are ECMA-262's, and OpenAPI's "nullable" is honoured.
//
// Work is bounded before it starts. A schema has limits on its size, depth,
// subschemas, patterns and fan-out. The cost of validating a value is estimated
// first, and the value is refused if that cost is too high for its length.
//
// A list of faults has a fixed order and at most 100 entries.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"skillshub/api"
	"skillshub/internal/domain/pattern"
)

const (
	maxSchemaBytes = 1 << 20
	maxSchemaDepth = 64
	maxValueDepth  = 128
	baseURL        = "mem://hub/schema.json"
)

// Schema is a compiled schema. It never changes, so calls share it without a lock.
type Schema struct {
	root *jsonschema.Schema
}

// Compile checks and compiles a schema. Pointer prefixes the faults' pointers.
func Compile(raw []byte, pointer string) (compiled *Schema, faults []api.Fault) {
	defer func() {
		if cause := recover(); cause != nil {
			compiled, faults = nil, oneFault(pointer, "invalid_schema", "the schema cannot be compiled (%s); simplify it", show(cause))
		}
	}()
	if len(raw) > maxSchemaBytes {
		return nil, oneFault(pointer, "schema_too_complex",
			"the schema has %d bytes and the limit is %d; shorten it", len(raw), maxSchemaBytes)
	}
	value, faults := decode(raw, pointer, maxSchemaDepth)
	if faults != nil {
		return nil, faults
	}
	document, ok := value.(map[string]any)
	if !ok {
		return nil, oneFault(pointer, "invalid_schema",
			`a schema must be a JSON object, not %s; write {"type": "object"} to accept any object`, show(value))
	}
	patterns, faults := prepare(document, pointer)
	if faults != nil {
		return nil, faults
	}
	root, err := compileDocument(document)
	if err != nil {
		return nil, explainCompile(err, document, pointer)
	}
	if len(root.Types) == 0 {
		root.Types = []string{"object"}
	}
	nodes, faults := finishGraph(root, patterns, pointer)
	if faults != nil {
		return nil, faults
	}
	for _, n := range nodes {
		if written, _ := lookUp(document, pointerOf(n)); isNullable(written) {
			allowNull(n)
		}
	}
	return &Schema{root: root}, nil
}

func compileDocument(document map[string]any) (*jsonschema.Schema, error) {
	prepared, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft2020
	compiler.AssertFormat, compiler.Formats = true, formats
	compiler.LoadURL = func(string) (io.ReadCloser, error) {
		return nil, errors.New("other documents are never loaded")
	}
	if err := compiler.AddResource(baseURL, bytes.NewReader(prepared)); err != nil {
		return nil, err
	}
	return compiler.Compile(baseURL)
}

// Validate lists the ways in which a JSON value does not fit the schema.
// Pointer prefixes the faults' pointers.
func (s *Schema) Validate(value []byte, pointer string) (faults []api.Fault) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *pattern.TooSlowError:
			faults = oneFault(pointer, "too_costly",
				"matching the pattern %s was stopped, because it took too long; send less text, or simplify the pattern", show(cause.Source))
		default:
			faults = oneFault(pointer, "invalid_value", "the value cannot be checked (%s); simplify it", show(cause))
		}
	}()
	decoded, faults := decode(value, pointer, maxValueDepth)
	if faults != nil {
		return faults
	}
	if !s.withinBudget(decoded, len(value)) {
		return oneFault(pointer, "too_costly",
			"checking these %d bytes against the schema would exceed the work limit; "+
				"send a smaller or flatter value, or simplify the schema's patterns and recursion", len(value))
	}
	if err := s.root.Validate(decoded); err != nil {
		return explain(err, decoded, pointer, "")
	}
	return nil
}

// RejectsEmpty reports whether {} does not fit the schema.
func (s *Schema) RejectsEmpty() bool {
	return len(s.Validate([]byte("{}"), "")) > 0
}
