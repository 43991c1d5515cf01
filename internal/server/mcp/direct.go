package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/internal/format/jsonyaml"
)

// sessionless is the revision in which each request describes its client, and each result its server.
const sessionless = "2026-07-28"

var withHandshake = []string{"", "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}

// directCalls answers ordinary tool calls without the SDK's handler, whose session for each request costs more than
// the call. It refuses nothing: a request that is unusual in any way is left to the SDK, and gets the SDK's error.
type directCalls struct {
	tools     map[string]mcp.ToolHandler
	typedTool func(ctx context.Context, name string) mcp.ToolHandler
	// middleware is the one that the SDK runs.
	middleware mcp.Middleware
	serverInfo *mcp.Implementation
}

// serve reports whether it has answered.
func (d directCalls) serve(w http.ResponseWriter, r *http.Request, m message) bool {
	tool := d.tools[m.tool]
	if tool == nil && m.tool != "" {
		tool = d.typedTool(r.Context(), m.tool)
	}
	if tool == nil || !hasOrdinaryHeader(r.Header) || !isOrdinaryCall(m) {
		return false
	}
	params, meta := &mcp.CallToolParamsRaw{Name: m.tool}, m.envelope.Get("params", "_meta")
	if meta.Exists() && json.Unmarshal([]byte(meta), &params.Meta) != nil {
		return false
	}
	ctx, revision := r.Context(), r.Header.Get("Mcp-Protocol-Version")
	switch {
	case slices.Contains(withHandshake, revision) && params.Meta[mcp.MetaKeyProtocolVersion] == nil:
		// In these revisions, hanging up does not cancel a request.
		ctx = context.WithoutCancel(ctx)
	case revision != sessionless || !describesClient(meta) || r.Header.Get("Mcp-Method") != m.method || r.Header.Get("Mcp-Name") != m.tool:
		return false
	}

	request := &mcp.CallToolRequest{Params: params, Extra: &mcp.RequestExtra{Header: r.Header}}
	var encoded jsonyaml.Value
	_, err := d.middleware(func(ctx context.Context, _ string, _ mcp.Request) (mcp.Result, error) {
		result, err := tool(ctx, request)
		if err == nil {
			encoded, err = d.encodeResult(result, revision)
		}
		return result, err
	})(ctx, m.method, request)

	response := `{"jsonrpc":"2.0","id":` + m.id + `,"result":` + encoded + "}"
	if refusal, failed := errors.AsType[*jsonrpc.Error](err); failed {
		response = encodeError(m.id, refusal)
	}
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, string(response))
	return true
}

func (d directCalls) encodeResult(result *mcp.CallToolResult, revision string) (jsonyaml.Value, error) {
	if revision == sessionless {
		meta := mcp.Meta{mcp.MetaKeyServerInfo: d.serverInfo}
		maps.Copy(meta, result.Meta)
		result.Meta = meta
	}
	encoded, err := result.MarshalJSON()
	if revision == sessionless {
		return jsonyaml.ValueOf(encoded).With("resultType", `"complete"`), err
	}
	return jsonyaml.ValueOf(encoded), err
}

func hasOrdinaryHeader(header http.Header) bool {
	return header.Get("Content-Type") == "application/json" && header.Get("Accept") == "application/json, text/event-stream" &&
		header["Last-Event-Id"] == nil
}

func isOrdinaryCall(m message) bool {
	return m.id.Exists() && m.envelope.Get("jsonrpc") == `"2.0"` && utf8.ValidString(string(m.envelope)) &&
		hasOnly(m.envelope, "jsonrpc", "id", "method", "params") && hasOnly(m.envelope.Get("params"), "name", "arguments", "_meta")
}

func hasOnly(object jsonyaml.Value, names ...string) bool {
	for name := range object.Members() {
		if !slices.Contains(names, name) {
			return false
		}
	}
	return object.IsObject()
}

// describesClient reports whether _meta has all that a request without a handshake must have.
func describesClient(meta jsonyaml.Value) bool {
	info, capabilities := meta.Get(mcp.MetaKeyClientInfo), meta.Get(mcp.MetaKeyClientCapabilities)
	return meta.Get(mcp.MetaKeyProtocolVersion).Str() == sessionless &&
		decodesAs[mcp.ClientCapabilities](capabilities) && (!info.Exists() || decodesAs[mcp.Implementation](info))
}

func decodesAs[T any](object jsonyaml.Value) bool {
	return object.IsObject() && json.Unmarshal([]byte(object), new(T)) == nil
}
