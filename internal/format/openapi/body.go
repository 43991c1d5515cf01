package openapi

import (
	"cmp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	binaryType    = "application/octet-stream"
)

// essence returns a media type without its parameters.
func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// IsJSON reports whether a media type is JSON.
func IsJSON(mediaType string) bool {
	name := essence(mediaType)
	return strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json")
}

// IsText reports whether a media type is text of any kind.
func IsText(mediaType string) bool {
	name := essence(mediaType)
	textual := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return strings.HasPrefix(name, "text/") ||
		slices.ContainsFunc([]string{"json", "jsonl", "xml", "yaml", "/javascript", "/graphql", "/jwt", "/sql", formType}, textual)
}

// bestMediaType picks the type that an agent can most easily write and read.
func bestMediaType(offered []string) string {
	rank := func(mediaType string) int {
		name := essence(mediaType)
		// JSON Patch is a list of edits, which a schema that it shares with other types does not describe.
		plainJSON := IsJSON(name) && !strings.Contains(name, "*") && name != "application/json-patch+json"
		return slices.Index([]bool{
			name == "application/json", plainJSON, name == formType, name == multipartType, IsJSON(name), IsText(name), true,
		}, true)
	}
	if len(offered) == 0 {
		return ""
	}
	return slices.MinFunc(offered, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
}

func pickMedia(content node) (mediaType string, media node) {
	var offered []string
	for name := range content.Members() {
		offered = append(offered, name)
	}
	mediaType = bestMediaType(offered)
	return mediaType, content.get(mediaType)
}

func (in *input) readBody() error {
	body, err := in.resolve(in.op.get("requestBody"))
	mediaType, media := pickMedia(body.get("content"))
	if err != nil || mediaType == "" {
		return err
	}
	described, err := in.resolve(media.get("schema"))
	if err != nil {
		return err
	}
	in.addBody(mediaType, described, body)
	if name := essence(mediaType); name == formType || strings.HasPrefix(name, "multipart/") {
		in.readFields(described, media.Get("encoding"), 0)
	}
	return nil
}

// addBody adds the body's param. declared is what says whether it is required.
func (in *input) addBody(mediaType string, described, declared node) {
	kind := described.Get("type").Str()
	isString := kind == "string" || kind == "file"
	// A request cannot be sent as "*/*".
	if strings.Contains(mediaType, "*") {
		switch {
		case strings.HasPrefix(mediaType, "text/"):
			mediaType = "text/plain"
		case IsJSON(mediaType), described.Exists() && !isString:
			mediaType = "application/json"
		default:
			mediaType = binaryType
		}
	}
	body := &api.Body{ContentType: mediaType}
	var converted object
	switch name := essence(mediaType); {
	case IsJSON(name), name == formType, strings.HasPrefix(name, "multipart/"):
		converted = in.convert(described)
	case IsText(name) && isString && !isBinary(described):
		converted = in.convert(described)
	case IsText(name):
		converted = object{"type": "string", "contentMediaType": name, "description": "The request's body, written as " + name + "."}
	default:
		body.Binary = true
		converted = object{"type": "string", "contentMediaType": name, "contentEncoding": "base64", "description": "The request's body, in base64."}
	}
	if description := declared.get("description"); description.Str() != "" && !body.Binary {
		in.convertKeyword(converted, "description", description)
	}
	in.request.Body = body
	in.add(BodyParam, converted, isTrue(declared.Get("required")))
}

// readFields records the fields of a form that are files, or have an encoding of their own.
func (in *input) readFields(form node, encodings jsonyaml.Value, depth int) {
	const maxDepth = 3
	for name, value := range form.Get("properties").Members() {
		property, _ := in.resolve(form.child(value)) // converting reports a broken reference
		encoding := encodings.Get(name)
		field := api.FormField{ContentType: encoding.Get("contentType").Str(), Binary: in.holdsFiles(property)}
		if encoding.Get("style").Exists() || encoding.Get("explode").Exists() {
			field.Style, field.Explode = style(encoding, "query")
		}
		in.setField(name, field)
	}
	for _, branch := range branchesOf(form) {
		if resolved, err := in.resolve(form.child(branch)); err == nil && depth < maxDepth && !in.visited[resolved.Value] {
			in.visited[resolved.Value] = true
			in.readFields(resolved, encodings, depth+1)
		}
	}
}

// holdsFiles is true for a file, a list of files, or either as one of several choices.
func (in *input) holdsFiles(property node) bool {
	return slices.ContainsFunc(append(branchesOf(property), property.Value), func(value jsonyaml.Value) bool {
		choice, _ := in.resolve(property.child(value))
		item, _ := in.resolve(choice.get("items"))
		return isBinary(choice) || isBinary(item)
	})
}

func (in *input) setField(name string, field api.FormField) {
	if body := in.request.Body; field != (api.FormField{}) {
		if body.Fields == nil {
			body.Fields = map[string]api.FormField{}
		}
		body.Fields[name] = field
	}
}

// readSwaggerBody reads the body from the parameters that are "in" body or formData.
func (in *input) readSwaggerBody(parameters []node) error {
	consumes := texts(firstList(in.op.Get("consumes"), in.main.at("/consumes"), `["application/json"]`))
	var fields []node
	for _, parameter := range parameters {
		switch parameter.Get("in").Str() {
		case "body":
			described, err := in.resolve(parameter.get("schema"))
			in.addBody(bestMediaType(consumes), described, parameter)
			return err
		case "formData":
			fields = append(fields, parameter)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	in.request.Body = &api.Body{ContentType: formType}
	if slices.ContainsFunc(fields, isBinary) || slices.Contains(consumes, multipartType) && !slices.Contains(consumes, formType) {
		in.request.Body.ContentType = multipartType
	}
	properties := object{}
	var required []string
	for _, declared := range fields {
		name, field := declared.Get("name").Text(), api.FormField{Binary: in.holdsFiles(declared)}
		if declared.Get("type").Str() == "array" && !field.Binary {
			field.Style, field.Explode = swaggerStyle(declared)
		}
		in.setField(name, field)
		if properties[name] = in.convert(declared); isTrue(declared.Get("required")) {
			required = append(required, name)
		}
	}
	form := object{"type": "object", "properties": properties}
	if len(required) > 0 {
		form["required"] = required
	}
	in.add(BodyParam, form, len(required) > 0)
	return nil
}
