package mcp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/format/tooldef"
	"skillshub/internal/service/gateway"
)

// The keys of _meta. A typed tool's arguments and result are the skill's own, so the rest of a call travels there.
const (
	metaRequestID = "skillshub/request_id"
	metaFoundBy   = "skillshub/found_by"
	metaEnvelope  = "skillshub/envelope"
)

// typedTool returns the handler for a skill's tool name, or nil if the caller sees no such skill.
func (s *server) typedTool(ctx context.Context, name string) mcp.ToolHandler {
	entry, err := s.Catalog.FindTool(callerOf(ctx), name)
	if err != nil {
		return nil
	}
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := callOf(ctx, request)
		sent := gateway.Request{GatewayRequest: api.GatewayRequest{Params: c.arguments}, Header: c.header}
		sent.RequestID, _ = request.Params.Meta[metaRequestID].(string)
		sent.FoundBy, _ = request.Params.Meta[metaFoundBy].(string)
		reply, err := s.Gateway.Invoke(ctx, c.Caller, skill.Dependency{ID: entry.ID}, sent)
		envelope := reply.GatewayReply
		if err == nil && envelope.Status == api.StatusInProgress {
			// A model that has only typed tools cannot ask about a task later.
			envelope, err = s.awaitTask(ctx, c.Caller, envelope, maxWait)
		}
		if err != nil {
			envelope = gateway.Refusal(logging.Disclose(ctx, s.Logger, err)).GatewayReply
		}
		return typedResult(c.withAbsoluteURL(envelope), entry.Manifest)
	}
}

// serveTypedTools lets the SDK's handler call skills by their tool names, which were never added to it.
func (s *server) serveTypedTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			if tool := s.typedTool(ctx, call.Params.Name); tool != nil {
				return tool(ctx, call)
			}
		}
		return next(ctx, method, request)
	}
}

// typedResult gives a success as the skill's own result. Anything else is an error with the envelope as text, and no
// structured content, which a client would check against the output schema.
func typedResult(envelope api.GatewayReply, manifest []byte) (*mcp.CallToolResult, error) {
	value, blocks := jsonyaml.ValueOf(envelope.Result), jsonyaml.ValueOf(envelope.Content)
	envelope.Result, envelope.Content = nil, nil
	encoded, err := encode(envelope)
	result := &mcp.CallToolResult{Meta: mcp.Meta{metaEnvelope: encoded}, IsError: envelope.Status != api.StatusOK}
	switch {
	case envelope.Status == api.StatusInProgress:
		const advice = "The call has not ended, and goes on as the task %s. Do not repeat it, or it may act twice.\n%s"
		result.Content = []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(advice, envelope.TaskID, encoded)}}
	case result.IsError:
		result.Content = append([]mcp.Content{&mcp.TextContent{Text: string(encoded)}}, contentOf(blocks)...)
	default:
		if structured := structuredContent(value, blocks, manifest); structured.Exists() {
			result.StructuredContent = json.RawMessage(structured)
		}
		if result.Content = contentOf(blocks); len(result.Content) == 0 {
			result.Content = []mcp.Content{&mcp.TextContent{Text: string(value)}}
		}
		// Clients keep _meta from the model. The result stays first, where programs look for it.
		for _, warning := range envelope.Warnings {
			result.Content = append(result.Content, &mcp.TextContent{Text: "Warning: " + warning.Message})
		}
	}
	return result, err
}

// structuredContent leaves out a result that only repeats the blocks, since some clients would show a model its images
// as base64. But a client fails a call that has none if the tool lists an output schema.
func structuredContent(value, blocks jsonyaml.Value, manifest []byte) jsonyaml.Value {
	switch {
	case value.IsObject() && value != `{"content":`+blocks+`}`:
		return value
	case !listsOutputSchema(manifest):
		return ""
	case value.IsObject():
		return value
	case value.IsNull():
		return "{}"
	}
	return `{"value":` + value + `}`
}

func listsOutputSchema(manifest []byte) bool {
	output := jsonyaml.ValueOf(manifest).Get("skill", "output_schema")
	return output.IsObject() && tooldef.ListsOutput([]byte(output))
}
