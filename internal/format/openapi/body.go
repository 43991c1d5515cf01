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

func isMultipart(mediaType string) bool { return strings.HasPrefix(essence(mediaType), "multipart/") }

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
	// JSON cannot carry raw bytes, so a file in its schema is meant for the form that is offered beside it.
	for offered, form := range body.Get("content").Members() {
		if essence(offered) == multipartType && IsJSON(mediaType) && in.hasFileField(media.get("schema")) {
			mediaType, media = offered, body.child(form)
		}
	}
	described, err := in.resolve(media.get("schema"))
	if err != nil {
		return err
	}
	in.addBody(mediaType, described, body)
	in.readFields(described, media.Get("encoding"))
	return nil
}

// addBody adds the body's param. declared is what says whether it is required.
func (in *input) addBody(mediaType string, described, declared node) {
	kind := described.Get("type").Str()
	isString := kind == "string" || isBinary(described)
	// A request cannot be sent as "*/*".
	if strings.Contains(mediaType, "*") {
		switch {
		case strings.HasPrefix(mediaType, "text/"):
			mediaType = "text/plain"
		case IsJSON(mediaType), described.Exists() && described.Value != "{}" && !isString:
			mediaType = "application/json"
		default:
			mediaType = binaryType
		}
	}
	body := &api.Body{ContentType: mediaType}
	in.request.Body = body
	var converted object
	switch name := essence(mediaType); {
	case isMultipart(name):
		converted = in.convertMultipart(described)
	case IsJSON(name), name == formType:
		converted = in.convert(described)
	case IsText(name) && isString && !isBinary(described):
		converted = in.convert(described)
	case IsText(name):
		converted = object{"type": "string", "contentMediaType": name, "description": "The request's body, written as " + name + "."}
	default:
		body.Binary = isBinary(described) || !isBase64(described)
		encoding := "base64"
		if !body.Binary {
			encoding = cmp.Or(described.Get("contentEncoding").Str(), encoding)
		}
		converted = object{"type": "string", "contentMediaType": name, "contentEncoding": encoding}
		converted["description"] = "The request's body, in " + encoding + "."
	}
	if description := declared.get("description"); description.Str() != "" && !body.Binary {
		in.convertKeyword(converted, "description", description)
	}
	in.add(BodyParam, converted, isTrue(declared.Get("required")))
}

// convertMultipart returns the schema of a multipart body. Parts need names, which only an object gives them.
func (in *input) convertMultipart(described node) object {
	in.direction = inMultipart
	if field := in.formField(described, ""); field.Binary {
		in.request.Body.Binary = true
		in.setField(loneFile, field)
	} else if kind := described.Get("type").Str(); kind != "" && kind != "object" {
		in.warnings = append(in.warnings, "its multipart body names no parts, so it takes any object of parts")
		return object{"type": "object", "description": "The form's parts, by name."}
	}
	return in.convert(described)
}

// readFields records the fields of a form that are files, or have an encoding of their own.
func (in *input) readFields(form node, encodings jsonyaml.Value) {
	if mediaType := in.request.Body.ContentType; essence(mediaType) != formType && !isMultipart(mediaType) {
		return
	}
	for name, property := range propertiesOf(in.flatten(form, combinators...)) {
		in.setField(name, in.formField(property, encodings.Get(name)))
	}
}

func (in *input) formField(property node, encoding jsonyaml.Value) api.FormField {
	file, isFile := in.fileIn(property)
	field := api.FormField{ContentType: cmp.Or(encoding.Get("contentType").Str(), file.Get("contentMediaType").Str()), Binary: isFile}
	if encoding.Get("style").Exists() || encoding.Get("explode").Exists() {
		field.Style, field.Explode = style(encoding, "query")
	}
	return field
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
			in.readFields(described, "")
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
		in.request.Body.ContentType, in.direction = multipartType, inMultipart
	}
	properties := object{}
	var required []string
	for _, declared := range fields {
		name, field := declared.Get("name").Text(), in.formField(declared, "")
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
