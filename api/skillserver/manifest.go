package skillserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"go.yaml.in/yaml/v3"

	"skillshub/api"
)

// maxFaults bounds the faults that one INVALID_PARAM names.
const maxFaults = 10

func parseManifest(content []byte) (api.Spec, error) {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	if !json.Valid(content) {
		var err error
		if content, err = yamlToJSON(content); err != nil {
			return api.Spec{}, err
		}
	}
	var manifest api.Manifest
	if err := json.Unmarshal(content, &manifest); err != nil {
		return api.Spec{}, err
	}
	spec := manifest.Skill
	if spec.Namespace == "" || spec.Name == "" || spec.InputSchema == nil {
		return spec, errors.New(`"skill" needs a namespace, a name and an input_schema: check it with skillshub validate`)
	}
	return spec, nil
}

func yamlToJSON(content []byte) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		return nil, err
	}
	keepText(&root)
	var value any
	if err := root.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// keepText leaves dates and keys as they were typed, since JSON has only strings for them.
func keepText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if child.Tag == "!!timestamp" || (isKey && child.Kind == yaml.ScalarNode && child.Tag != "!!merge") {
			child.Tag = "!!str"
		}
		keepText(child)
	}
}

func compile(schema json.RawMessage) (*jsonschema.Schema, error) {
	const location = "skill:///input_schema"
	value, err := decode(schema)
	if err != nil {
		return nil, err
	}
	goPatterns(value)
	schema, err = json.Marshal(value)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(url string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%q is outside the schema: copy it into $defs", url)
	}
	if err := compiler.AddResource(location, bytes.NewReader(schema)); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

// decode keeps numbers exact.
func decode(raw json.RawMessage) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// accept validates params against the schema, and returns the function bound to them.
func (s *Skill) accept(params json.RawMessage) (work, error) {
	if len(params) == 0 || string(params) == "null" {
		params = json.RawMessage("{}")
	}
	value, err := decode(params)
	if err != nil {
		return nil, err
	}
	if err := s.input.Validate(value); err != nil {
		if misfit, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			err = errors.New(strings.Join(faultsOf(misfit, nil), "; "))
		}
		return nil, err
	}
	// Re-encode what was validated: the schema saw only the last of a repeated key, but decoding into a struct
	// merges them all.
	checked, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	run, err := s.bind(checked)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s: %.60s cannot be read as %s", cmp.Or(misfit.Field, "params"), misfit.Value, misfit.Type.Kind())
	}
	return run, err
}

func faultsOf(misfit *jsonschema.ValidationError, faults []string) []string {
	if len(misfit.Causes) == 0 && len(faults) < maxFaults {
		return append(faults, fmt.Sprintf("/params%.200s: %.300s", misfit.InstanceLocation, misfit.Message))
	}
	for _, cause := range misfit.Causes {
		faults = faultsOf(cause, faults)
	}
	return faults
}
