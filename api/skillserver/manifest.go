package skillserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// maxFaults bounds the faults that one INVALID_PARAM names.
const maxFaults = 10

func parseManifest(content []byte) (api.Spec, error) {
	compact, err := jsonyaml.JSONOrYAML(content)
	if err != nil {
		return api.Spec{}, err
	}
	var manifest struct {
		Skill api.Spec `json:"skill"`
	}
	if mistyped, _ := jsonyaml.Bind(compact, &manifest); len(mistyped) > 0 {
		return api.Spec{}, errorOf(mistyped)
	}
	spec := manifest.Skill
	if spec.Namespace == "" || spec.Name == "" || spec.InputSchema == nil {
		return spec, errors.New(`"skill" needs a namespace, a name and an input_schema: check it with skillshub validate`)
	}
	return spec, nil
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
	// Keep only the last of a repeated key: decoding into a struct would merge them all.
	checked, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	if faults := s.input.Validate(checked, "/params"); len(faults) > 0 {
		return nil, errorOf(faults)
	}
	run, err := s.bind(checked)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s: %.60s cannot be read as %s", cmp.Or(misfit.Field, "params"), misfit.Value, misfit.Type.Kind())
	}
	return run, err
}

func errorOf(faults []api.Fault) error {
	var lines []string
	for _, fault := range faults[:min(len(faults), maxFaults)] {
		lines = append(lines, fmt.Sprintf("%.200s: %s", fault.Pointer, fault.Message))
	}
	return errors.New(strings.Join(lines, "; "))
}
