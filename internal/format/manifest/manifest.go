// Package manifest reads a skill's manifest, and holds the rules that need
// nothing but manifests.
//
// A manifest is JSON or YAML. It must fit api.ManifestSchema and the rules that a
// schema cannot state: its references parse, its endpoint can be called, both
// embedded schemas compile, and its examples fit the input schema. One error
// lists the faults of every check. Warnings give advice and never block a publish.
//
// Field names are case-sensitive. An unknown field is kept, gets a
// warning and has no effect.
package manifest

import (
	"encoding/json"
	"fmt"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"skillshub/api"
	"skillshub/internal/domain/schema"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/jsonyaml"
)

const (
	// MaxBytes is the size limit of a manifest.
	MaxBytes = 256 << 10

	defaultTimeout = 3 * time.Second
	// maxFaults limits the size of an error reply.
	maxFaults = 200

	inputPointer  = "/skill/input_schema"
	outputPointer = "/skill/output_schema"
)

// Manifest is a manifest that has passed every check.
type Manifest struct {
	api.Spec
	// JSON is the whole manifest, compact, with its unknown fields. Its
	// schema_version is a string even if a number was sent.
	JSON []byte
	// Digest is "sha256:" and the hash, in hex, of the bytes that were sent.
	Digest string
	// Output is nil if the manifest has no output schema.
	Input, Output *schema.Schema
	Needs         []skill.Dependency
	Warnings      []api.Fault
	// Upstream means something only for an imported skill.
	Upstream api.Upstream
}

// file is api.Manifest plus "$schema", which editors use for completion.
type file struct {
	Schema        json.RawMessage `json:"$schema"`
	SchemaVersion string          `json:"schema_version"`
	Skill         api.Spec        `json:"skill"`
}

// Parse checks a manifest. It refuses with TOO_LARGE, MALFORMED or INVALID_MANIFEST.
func Parse(data []byte) (*Manifest, error) {
	if len(data) > MaxBytes {
		return nil, tooLarge("the manifest")
	}
	compact, err := jsonyaml.JSONOrYAML(data)
	if err != nil {
		return nil, err
	}
	// Quotes and escapes may double the size of YAML. Only aliases make it grow much more.
	if len(compact) > 2*MaxBytes {
		return nil, tooLarge("the manifest, once expanded to JSON,")
	}
	compact = respellNumbers(compact)
	if faults := checkHugeLists(compact); len(faults) > 0 {
		return nil, api.Refuse(api.CodeInvalidManifest, faults...)
	}

	var parsed file
	mistyped, unknown := jsonyaml.Bind(compact, &parsed)
	m := &Manifest{Spec: parsed.Skill, JSON: compact, Digest: bundle.Digest(data)}
	faults := mergeFaults(mistyped, m.check(parsed.SchemaVersion), checkFormat(compact))
	if len(faults) > 0 {
		return nil, api.Refuse(api.CodeInvalidManifest, faults...)
	}
	m.Warnings = append(lint(&m.Spec, parsed.SchemaVersion), unknown...)
	return m, nil
}

func tooLarge(what string) error {
	return api.Refuse(api.CodeTooLarge, api.Faultf("", "too_large",
		"%s is over the limit of %d KiB: shorten its usage, examples or schemas", what, MaxBytes>>10))
}

// respellNumbers turns a version written as a number, as is natural in YAML, into a string with
// the same digits. It writes the timeout in plain digits, so that any reader of the stored JSON takes it for an integer.
func respellNumbers(compact []byte) []byte {
	quote := func(object jsonyaml.Value, key string) jsonyaml.Value {
		if value := object.Get(key); value.IsNumber() {
			return object.With(key, jsonyaml.Quote(value.Text()))
		}
		return object
	}
	root := quote(jsonyaml.ValueOf(compact), "schema_version")
	if spec := root.Get("skill"); spec.IsObject() {
		if timeout := spec.Get("timeout_ms"); timeout.IsNumber() {
			spec = spec.With("timeout_ms", timeout.Integer())
		}
		root = root.With("skill", quote(spec, "version"))
	}
	return []byte(root)
}

// mergeFaults joins the findings of several checks. Where two report the same
// pointer, the earlier one wins, so pass the most specific check first.
func mergeFaults(checks ...[]api.Fault) []api.Fault {
	var merged []api.Fault
	taken := map[string]bool{}
	for _, faults := range checks {
		for _, fault := range faults {
			if !taken[fault.Pointer] && len(merged) < maxFaults {
				merged = append(merged, fault)
			}
		}
		for _, fault := range faults {
			taken[fault.Pointer] = true
		}
	}
	return merged
}

// Load reads a Manifest.JSON that was stored, with no checks.
func Load(compact []byte) (api.Spec, error) {
	var stored struct {
		Skill api.Spec `json:"skill"`
	}
	// encoding/json would let an unknown "Name" override "name".
	if err := jsonv2.Unmarshal(compact, &stored); err != nil {
		return api.Spec{}, fmt.Errorf("read a stored manifest: %w", err)
	}
	return stored.Skill, nil
}

// CheckResult lists the ways in which a result does not fit the output schema.
func (m *Manifest) CheckResult(result []byte) []api.Fault {
	if m.Output == nil {
		return nil
	}
	return m.Output.Validate(result, "/result")
}

// Read is Load for the whole manifest. It leaves the schemas uncompiled.
func Read(compact []byte) (*Manifest, error) {
	spec, err := Load(compact)
	m := &Manifest{Spec: spec, JSON: compact}
	// A publisher's manifest may hold anything under this name, as under any unknown one.
	_ = jsonv2.Unmarshal([]byte(jsonyaml.ValueOf(compact).Get("upstream")), &m.Upstream)
	return m, err
}

// Compile reads a Manifest.JSON that was stored, and compiles its schemas. It
// applies none of the rules, which may have grown stricter since.
func Compile(compact []byte) (*Manifest, error) {
	m, err := Read(compact)
	if err != nil {
		return nil, err
	}
	spec := &m.Spec
	var faults []api.Fault
	if m.Input, faults = schema.Compile(spec.InputSchema, inputPointer); len(faults) == 0 && spec.OutputSchema != nil {
		m.Output, faults = schema.Compile(spec.OutputSchema, outputPointer)
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("compile a stored manifest: %s", faults[0].Message)
	}
	return m, nil
}

// ID returns the name of the skill.
func (m *Manifest) ID() skill.ID { return skill.ID{Namespace: m.Namespace, Name: m.Name} }

// Timeout returns how long a call to the skill may take.
func Timeout(spec *api.Spec) time.Duration {
	if spec.TimeoutMS <= 0 {
		return defaultTimeout
	}
	return time.Duration(spec.TimeoutMS) * time.Millisecond
}
