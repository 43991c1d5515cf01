package openapi

import "slices"

// isBinary is true for a schema of raw bytes, which a call gives in base64.
func isBinary(n node) bool {
	kind, mediaType, encoding := n.Get("type").Str(), n.Get("contentMediaType").Str(), n.Get("contentEncoding").Str()
	if kind == "file" || n.Get("format").Str() == "binary" || encoding == "binary" {
		return true
	}
	return mediaType != "" && !IsText(mediaType) && !isBase64(n) && encoding == "" && (kind == "" || kind == "string")
}

// isBase64 is true for a schema of bytes that the server itself takes as base64 text.
func isBase64(n node) bool {
	encoding := n.Get("contentEncoding").Str()
	return n.Get("format").Str() == "byte" || encoding == "base64" || encoding == "base64url"
}

// fileIn returns the schema of the file in n, if n is a file, a list of files, or either as one of several choices.
func (r *reader) fileIn(n node) (file node, found bool) {
	for _, choice := range r.flatten(n, combinators...) {
		for _, candidate := range append(r.flatten(choice.get("items"), combinators...), choice) {
			if isBinary(candidate) && !candidate.Get("properties").Exists() {
				return candidate, true
			}
		}
	}
	return node{}, false
}

func (r *reader) hasFileField(form node) bool {
	for _, property := range propertiesOf(r.flatten(form, combinators...)) {
		if _, found := r.fileIn(property); found {
			return true
		}
	}
	return false
}

// convertFile rewrites a schema of raw bytes as what a call gives for them.
func (c *converter) convertFile(out object, n node) {
	delete(out, "format")
	out["contentEncoding"] = "base64"
	types := []string{"string"}
	if c.namedFiles {
		types = append(types, "object")
		out["required"], out["additionalProperties"] = []string{"content"}, false
		out["properties"] = object{
			"content":      object{"type": "string", "contentEncoding": "base64", "description": "The file's bytes, in base64."},
			"filename":     object{"type": "string", "description": "The file's name, with its extension."},
			"content_type": object{"type": "string", "description": "The file's media type."},
		}
	}
	if slices.Contains(texts(items(n.Get("type"))), "null") {
		types = append(types, "null")
	}
	if out["type"] = types; len(types) == 1 {
		out["type"] = types[0]
	}
}
