package hubtest

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"
)

// Draft is the "skill" object of a manifest, and marshals as the whole manifest.
// Its methods return copies.
type Draft map[string]any

// Manifest returns a valid manifest for "namespace/name@version"; the version is
// 1.0.0 if left out. The skill requires the input "text", and gives the output "text".
func Manifest(ref string) Draft {
	id, version, _ := strings.Cut(ref, "@")
	namespace, name, _ := strings.Cut(id, "/")
	return Draft{
		"namespace": namespace, "name": name, "version": cmp.Or(version, "1.0.0"),
		"description":  "Serves as " + strings.ReplaceAll(name, "_", " ") + ".",
		"input_schema": Object("text"), "output_schema": Object("text"),
	}
}

// Object returns the schema of an object that requires these strings.
func Object(required ...string) map[string]any {
	properties := map[string]any{}
	for _, name := range required {
		properties[name] = map[string]any{"type": "string", "description": "Any " + name, "example": "hello"}
	}
	return map[string]any{"type": "object", "required": append([]string{}, required...), "properties": properties}
}

// With sets a field.
func (d Draft) With(field string, value any) Draft {
	d = maps.Clone(d)
	d[field] = value
	return d
}

// Without removes a field.
func (d Draft) Without(field string) Draft {
	d = maps.Clone(d)
	delete(d, field)
	return d
}

// Needs sets the dependencies.
func (d Draft) Needs(dependencies ...string) Draft { return d.With("dependencies", dependencies) }

// JSON returns the bytes that Submit sends.
func (d Draft) JSON() []byte { return encode(d) }

// MarshalJSON writes the whole manifest.
func (d Draft) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"schema_version": "1.2", "skill": map[string]any(d)})
}
