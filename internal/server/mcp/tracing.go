package mcp

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// withTraceOf returns a request's header with the W3C trace context from its _meta, if that is valid. It replaces the
// header's own, which describes the HTTP hop and not the agent's step.
func withTraceOf(meta mcp.Meta, header http.Header) http.Header {
	var w3c propagation.TraceContext
	parent, _ := meta["traceparent"].(string)
	state, _ := meta["tracestate"].(string)
	traced := w3c.Extract(context.Background(), propagation.MapCarrier{"traceparent": parent, "tracestate": state})
	if !trace.SpanContextFromContext(traced).IsValid() {
		return header
	}
	header = header.Clone()
	header.Del("Tracestate")
	w3c.Inject(traced, propagation.HeaderCarrier(header))
	return header
}
