package api

// Upstream is the "upstream" object of an imported skill's manifest, beside "skill". It says
// which of its source's tools the skill is. It never holds the source's address.
type Upstream struct {
	// Name is the MCP tool's name, or the OpenAPI operation's id.
	Name string `json:"name"`
	// Operation is set for the kind openapi.
	Operation *Operation `json:"operation,omitempty"`
}

// Operation says how a call's params become an HTTP request.
type Operation struct {
	// Method is in upper case.
	Method string `json:"method"`
	// Path follows the base URL, and holds {placeholders}. One written {name=shelves/*} spans segments.
	Path       string      `json:"path"`
	Parameters []Parameter `json:"parameters,omitempty"`
	// Body is set if the operation takes one.
	Body *Body `json:"body,omitempty"`
	// Accept is the request's Accept header.
	Accept string `json:"accept,omitempty"`
}

// Parameter is a path, query, header or cookie parameter. OpenAPI's defaults are filled in.
type Parameter struct {
	// Key names it among the call's params. It differs from Name only if that is taken.
	Key  string `json:"key"`
	Name string `json:"name"`
	In   string `json:"in"`
	// Style is one of OpenAPI 3's, or "tabDelimited" for Swagger's tsv.
	Style   string `json:"style,omitempty"`
	Explode bool   `json:"explode,omitempty"`
	// ContentType is set in place of Style for a value that is sent as a document, usually JSON.
	ContentType string `json:"content_type,omitempty"`
}

// Body describes the request body, which a call gives as the param "body".
type Body struct {
	ContentType string `json:"content_type"`
	// Binary is true if the param holds the body's bytes in base64 or, for a multipart body, its only part.
	Binary bool `json:"binary,omitempty"`
	// Fields describes the fields of a form that are not encoded in the default way.
	Fields map[string]FormField `json:"fields,omitempty"`
}

// FormField says how one field of a form or multipart body is encoded.
type FormField struct {
	Style       string `json:"style,omitempty"`
	Explode     bool   `json:"explode,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	// Binary is true for a file, or a list of files, given in base64.
	Binary bool `json:"binary,omitempty"`
}
