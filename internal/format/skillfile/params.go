package skillfile

import (
	"cmp"
	"encoding/json"
	"strings"

	"skillshub/internal/format/jsonyaml"
)

// paramTypes maps the names of types, JSON's and Python's, to JSON Schema's.
var paramTypes = map[string]string{
	"string": "string", "str": "string", "integer": "integer", "int": "integer", "number": "number", "float": "number",
	"boolean": "boolean", "bool": "boolean", "array": "array", "list": "array", "object": "object", "dict": "object",
}

// readParams makes the input schema, with its properties in the order of the params.
func (s *Skill) readParams() {
	params := s.source.first("/params")
	if !params.Exists() {
		if s.fields["input_schema"] == nil {
			s.fields["input_schema"] = json.RawMessage(`{"type":"object"}`)
		}
		return
	}
	if !params.IsContainer() {
		s.notes.refuse(s.source.at("/params"), "invalid_params", `params must be a list: start each with "- name:"`)
		return
	}
	var properties, required []string
	seen := map[string]bool{}
	for name, param := range params.Children() {
		pointer := child("/params", name)
		if params.IsArray() { // the other form is a mapping from names
			name = asWritten(param.Get("name"))
		}
		switch {
		case !param.IsObject() || name == "":
			s.notes.refuse(s.source.at(pointer), "invalid_param",
				"%.60s is not a parameter: write one such as {name: city, type: string}", param)
		case seen[name]:
			s.notes.refuse(s.source.at(pointer), "duplicate_param", "the parameter %.70q is listed twice: keep one", name)
		default:
			seen[name] = true
			s.origins[child("/skill/input_schema/properties", name)] = pointer
			properties = append(properties, quote(name)+":"+s.paramSchema(pointer, param))
			if s.isRequired(pointer, param.Get("required")) {
				required = append(required, quote(name))
			}
		}
		if len(s.notes.faults) == maxNotes {
			return
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if len(required) > 0 {
		schema += `,"required":[` + strings.Join(required, ",") + "]"
	}
	s.translate("/params", "input_schema", json.RawMessage(schema+"}"))
}

func quote(text string) string { return string(jsonyaml.Quote(text)) }

// paramSchema copies a parameter's other keywords, such as enum or default.
func (s *Skill) paramSchema(pointer string, param jsonyaml.Value) string {
	var members []string
	for key, value := range param.Members() {
		raw := string(value)
		switch {
		case key == "name" || key == "required" || value.IsNull():
			continue
		case key == "type" && value.IsString():
			known := paramTypes[strings.ToLower(strings.TrimSpace(value.Str()))]
			if raw = quote(known); known == "" {
				s.notes.refuse(s.source.at(pointer+"/type"), "invalid_param",
					"the type %.40q is not known: write string, integer, number, boolean, array or object", value.Str())
			}
		case len(key) >= len("require") && jsonyaml.Nearest(key, []string{"required"}) != "":
			s.notes.refuse(s.source.at(child(pointer, key)), "invalid_param", `the field %.70q is not known: did you mean "required"?`, key)
		}
		members = append(members, quote(key)+":"+raw)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (s *Skill) isRequired(pointer string, value jsonyaml.Value) bool {
	switch strings.ToLower(cmp.Or(asWritten(value), "false")) {
	case "true", "yes":
		return true
	case "false", "no":
	default:
		s.notes.refuse(s.source.at(pointer+"/required"), "invalid_param", "required is %.40s: write true or false", value)
	}
	return false
}
