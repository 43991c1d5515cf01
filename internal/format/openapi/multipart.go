package openapi

import (
	"bytes"
	"cmp"
	"fmt"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// loneFile names the part of a body that is only a file. OpenAPI gives it no name, and this is the usual one.
const loneFile = "file"

var partName = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, "%5C")

// part is one part of a multipart body. Only a file has a filename.
type part struct {
	name, filename, contentType string
	data                        []byte
}

func encodeMultipart(body *api.Body, value jsonyaml.Value) (_ []byte, contentType string, _ error) {
	if body.Binary {
		value = jsonyaml.Value("{}").With(loneFile, value)
	}
	if !value.IsObject() && !value.IsNull() {
		return nil, "", fmt.Errorf("%s is sent as a multipart form: give an object with a member for each part", BodyParam)
	}
	var fields, files []part
	for name, member := range value.Members() {
		field := body.Fields[name]
		for _, item := range partValues(field, member) {
			p, err := newPart(name, field, item)
			switch {
			case err != nil:
				return nil, "", err
			case p.filename == "":
				fields = append(fields, p)
			default:
				files = append(files, p)
			}
		}
	}
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	// Servers that stream an upload, such as Box, need the other fields first.
	for _, p := range append(fields, files...) {
		writer, err := form.CreatePart(p.header())
		if err != nil {
			return nil, "", err
		}
		_, _ = writer.Write(p.data) // it writes to memory
	}
	err := form.Close()
	return buffer.Bytes(), essence(body.ContentType) + "; boundary=" + form.Boundary(), err
}

// partValues returns a value for each of a field's parts: one, or one for each item of a list.
func partValues(field api.FormField, value jsonyaml.Value) []jsonyaml.Value {
	switch {
	case field.Binary || !value.IsArray():
		return value.Items()
	case field.Style != "" && !field.Explode:
		value = jsonyaml.Quote(expand(api.Parameter{Style: field.Style}, value, func(text string) string { return text }))
	case !IsJSON(field.ContentType):
		return value.Items()
	}
	return []jsonyaml.Value{value}
}

func newPart(name string, field api.FormField, value jsonyaml.Value) (part, error) {
	// An encoding may list several types, or a range of them.
	contentType, _, _ := strings.Cut(field.ContentType, ",")
	if strings.ContainsAny(contentType, "*\r\n") {
		contentType = ""
	}
	switch {
	case field.Binary && value.IsString():
		return newFilePart(name, contentType, jsonyaml.Value("{}").With("content", value))
	case field.Binary && value.Get("content").IsString():
		return newFilePart(name, contentType, value)
	case field.Binary:
		// The field takes a file or something else, and the declared type is the file's.
		contentType = ""
	}
	if value.IsContainer() {
		contentType = cmp.Or(contentType, "application/json")
	}
	return part{name: name, contentType: contentType, data: []byte(asMediaType(contentType, value))}, nil
}

// newFilePart reads {content, filename, content_type}.
func newFilePart(name, declaredType string, file jsonyaml.Value) (part, error) {
	param, filename, contentType := BodyParam+"."+name, file.Get("filename").Str(), file.Get("content_type").Str()
	if strings.ContainsFunc(filename+contentType, unicode.IsControl) {
		return part{}, fmt.Errorf("the filename and content_type of %.70s cannot hold a line break or another control character", param)
	}
	if parsed, _, err := mime.ParseMediaType(contentType); contentType != "" && (err != nil || !strings.Contains(parsed, "/")) {
		return part{}, fmt.Errorf("the content_type of %.70s must be a media type, such as image/png", param)
	}
	data, err := decodeFile(param, file.Get("content"))
	return part{name, cmp.Or(filename, name), cmp.Or(contentType, declaredType, binaryType), data}, err
}

func (p part) header() textproto.MIMEHeader {
	disposition := `form-data; name="` + partName.Replace(p.name) + `"`
	if p.filename != "" {
		disposition += `; filename="` + partName.Replace(p.filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.contentType != "" {
		header.Set("Content-Type", p.contentType)
	}
	return header
}
