package skillfile

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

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
	if params.Type != gjson.JSON {
		s.notes.refuse(s.source.at("/params"), "invalid_params", `params must be a list: start each with "- name:"`)
		return
	}
	var properties, required []string
	seen := map[string]bool{}
	for key, param := range params.ForEach {
		// The params may also be a mapping from their names.
		name, pointer := key.Str, child("/params", key.Str)
		if params.IsArray() {
			name, pointer = typed(param.Get("name")), child("/params", strconv.Itoa(int(key.Int())))
		}
		switch {
		case !param.IsObject() || name == "":
			s.notes.refuse(s.source.at(pointer), "invalid_param", "%.60s is not a parameter: write one such as {name: city, type: string}", param.Raw)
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

// paramSchema passes on whatever else a parameter says, such as enum or default.
func (s *Skill) paramSchema(pointer string, param gjson.Result) string {
	var members []string
	for key, value := range param.ForEach {
		raw := value.Raw
		switch {
		case key.Str == "name" || key.Str == "required" || value.Type == gjson.Null:
			continue
		case key.Str == "type" && value.Type == gjson.String:
			known := paramTypes[strings.ToLower(strings.TrimSpace(value.Str))]
			if raw = quote(known); known == "" {
				s.notes.refuse(s.source.at(pointer+"/type"), "invalid_param",
					"the type %.40q is not known: write string, integer, number, boolean, array or object", value.Str)
			}
		case len(key.Str) >= len("require") && jsonyaml.Nearest(key.Str, []string{"required"}) != "":
			s.notes.refuse(s.source.at(child(pointer, key.Str)), "invalid_param", `the field %.70q is not known: did you mean "required"?`, key.Str)
		}
		members = append(members, key.Raw+":"+raw)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (s *Skill) isRequired(pointer string, value gjson.Result) bool {
	switch strings.ToLower(cmp.Or(typed(value), "false")) {
	case "true", "yes":
		return true
	case "false", "no":
	default:
		s.notes.refuse(s.source.at(pointer+"/required"), "invalid_param", "required is %.40s: write true or false", value.Raw)
	}
	return false
}

// quote writes JSON text. Its only failure is on bytes that are not UTF-8, which it replaces.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}
