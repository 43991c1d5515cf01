package openapi

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/textproto"
	"strings"
	"unicode"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// Request is an HTTP request, whose method is the operation's.
type Request struct {
	URL    string
	Header textproto.MIMEHeader
	// Body is nil if there is none.
	Body []byte
}

// NewRequest writes a call's params into a request. A value is only ever data: it cannot change the
// request's host, path or other headers. The error says which param cannot be sent, and why.
func NewRequest(baseURL string, op *api.Operation, params []byte) (Request, error) {
	values := maps.Collect(jsonyaml.ValueOf(params).Members())
	request := Request{Header: textproto.MIMEHeader{"Accept": {cmp.Or(op.Accept, "*/*")}}}
	base, baseQuery, _ := strings.Cut(baseURL, "?")
	// Some documents tell two operations on one path apart by a fragment, or by a fixed query.
	template, _, _ := strings.Cut(op.Path, "#")
	template, fixedQuery, _ := strings.Cut(template, "?")
	inPath := map[string]string{}
	var query, cookies []string
	for _, p := range op.Parameters {
		value := values[p.Key]
		if !value.Exists() || value.IsNull() {
			continue
		}
		if p.ContentType != "" {
			value = jsonyaml.Quote(asMediaType(p.ContentType, value))
		}
		switch p.In {
		case "path":
			inPath["{"+p.Name+"}"] = expand(p, value, escape)
		case "query":
			query = append(query, pairs(p, value)...)
		case "cookie":
			cookies = append(cookies, pairs(p, value)...)
		case "header":
			text := expand(p, value, func(text string) string { return text })
			if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
				return request, fmt.Errorf("%s is sent as a header, so it cannot hold a line break or another control character", p.Key)
			}
			request.Header.Set(p.Name, text)
		}
	}
	path, err := fillPath(template, inPath)
	if err != nil {
		return request, err
	}
	request.URL = strings.TrimRight(base, "/") + path
	fixedQuery = placeholder.ReplaceAllStringFunc(fixedQuery, func(name string) string { return inPath[name] })
	if joined := strings.Trim(strings.Join(append([]string{strings.Trim(baseQuery+"&"+fixedQuery, "&")}, query...), "&"), "&"); joined != "" {
		request.URL += "?" + joined
	}
	if len(cookies) > 0 {
		request.Header.Set("Cookie", strings.Join(cookies, "; "))
	}
	if body := values[BodyParam]; op.Body != nil && body.Exists() {
		var contentType string
		request.Body, contentType, err = encodeBody(op.Body, body)
		request.Header.Set("Content-Type", contentType)
	}
	return request, err
}

// asMediaType returns a value as the text of a media type.
func asMediaType(mediaType string, value jsonyaml.Value) string {
	if IsJSON(mediaType) {
		return string(value)
	}
	return scalar(value)
}

func encodeBody(body *api.Body, value jsonyaml.Value) (_ []byte, contentType string, err error) {
	switch name := essence(body.ContentType); {
	case isMultipart(name):
		return encodeMultipart(body, value)
	case body.Binary:
		data, err := decodeFile(BodyParam, value)
		return data, body.ContentType, err
	case name == formType && value.IsObject():
		var fields []string
		for key, member := range value.Members() {
			field := body.Fields[key]
			p := api.Parameter{Name: key, Style: cmp.Or(field.Style, "form"), Explode: field.Explode || field.Style == ""}
			// With no style, OpenAPI sends an object as JSON. Exploding it would lose the field's name.
			if field.Style == "" && (IsJSON(field.ContentType) || member.IsObject()) {
				member = jsonyaml.Quote(string(member))
			}
			fields = append(fields, pairs(p, member)...)
		}
		return []byte(strings.Join(fields, "&")), body.ContentType, nil
	}
	return []byte(asMediaType(body.ContentType, value)), body.ContentType, nil
}

func decodeFile(param string, value jsonyaml.Value) ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value.Str(), "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("%.70s is a file: give its bytes in base64", param)
	}
	return data, nil
}
