package mcp

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"skillshub/internal/format/jsonyaml"
)

const headerKeyword = "x-mcp-header"

// mirrorArguments copies into headers the arguments that the tool's schema asks for there, for proxies that route by them.
func mirrorArguments(header http.Header, schema []byte, arguments jsonyaml.Value) {
	if !bytes.Contains(schema, []byte(headerKeyword)) {
		return
	}
	var mirror func(schema, value jsonyaml.Value)
	mirror = func(schema, value jsonyaml.Value) {
		if name := schema.Get(headerKeyword).Str(); httpguts.ValidHeaderFieldName(name) && !value.IsNull() && !value.IsContainer() {
			header.Set("Mcp-Param-"+name, headerValue(value.NormalText()))
		}
		for name, property := range schema.Get("properties").Members() {
			mirror(property, value.Get(name))
		}
	}
	mirror(jsonyaml.ValueOf(schema), arguments)
}

// headerValue wraps text in base64, as MCP says, unless a header can carry it as it is.
func headerValue(text string) string {
	const prefix, suffix = "=?base64?", "?="
	plain := text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if plain && !strings.HasPrefix(text, prefix) {
		return text
	}
	return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
}
