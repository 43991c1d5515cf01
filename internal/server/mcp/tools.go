package mcp

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/domain/access"
	"skillshub/internal/format/jsonyaml"
	"skillshub/internal/service/gateway"
)

//go:embed tools.yaml
var toolsYAML []byte

// call is one use of a tool.
type call struct {
	Caller    access.Caller
	header    http.Header
	arguments json.RawMessage
}

func callOf(ctx context.Context, request *mcp.CallToolRequest) *call {
	return &call{Caller: callerOf(ctx), header: withTraceOf(request.Params.Meta, request.Extra.Header), arguments: argumentsOf(ctx)}
}

// decode parses the arguments like a REST body: numbers and key order are kept, and a misspelled name gets
// a suggestion.
func (c *call) decode(into any) error {
	if len(c.arguments) == 0 || string(c.arguments) == "null" {
		return nil
	}
	return jsonyaml.Decode(c.arguments, into)
}

type tool func(context.Context, *call) (any, error)

// addTools returns the handlers that it added, by name.
func (s *server) addTools(protocol *mcp.Server) map[string]mcp.ToolHandler {
	tools := map[string]tool{"discover_skills": s.discover, "get_skill": s.getSkill, "invoke_skill": s.invoke, "get_task": s.getTask}
	var definitions []struct {
		mcp.Tool
		// Raw keeps the properties in order, most important first.
		Schema json.RawMessage `json:"inputSchema"`
	}
	kinds, _ := json.Marshal(api.Kinds()) // strings always encode
	compact, err := jsonyaml.JSONOrYAML(bytes.ReplaceAll(toolsYAML, []byte("$kinds"), kinds))
	if err == nil {
		err = json.Unmarshal(compact, &definitions)
	}
	if err != nil {
		panic(fmt.Errorf("read tools.yaml: %w", err))
	}
	handlers := map[string]mcp.ToolHandler{}
	for _, definition := range definitions {
		definition.InputSchema = definition.Schema
		handlers[definition.Name] = s.handler(tools[definition.Name])
		protocol.AddTool(&definition.Tool, handlers[definition.Name])
	}
	return handlers
}

// handler sends a result both as structured content and as text, because some clients show the model only
// one of them. Errors are sent as gateway envelopes.
func (s *server) handler(run tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		answer, err := run(ctx, callOf(ctx, request))
		if err != nil {
			answer = gateway.Refusal(logging.Disclose(ctx, s.Logger, err)).GatewayReply
		}
		envelope, _ := answer.(api.GatewayReply)
		if len(envelope.Content) > 0 {
			return withBlocks(envelope)
		}
		encoded, err := encode(answer)
		if err != nil {
			return nil, err
		}
		return &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: string(encoded)}},
			StructuredContent: encoded,
			IsError:           envelope.Status == api.StatusError || envelope.Status == api.StatusTimeout,
		}, nil
	}
}

// encode does not escape "<" and "&", so that a model can read them.
func encode(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(buffer.Bytes()), err
}

func (s *server) discover(ctx context.Context, c *call) (any, error) {
	var arguments struct {
		api.DiscoverRequest
		// Aliases for q and tag, which models often use instead.
		LongQuery string   `json:"query"`
		MoreTags  api.List `json:"tags"`
	}
	if err := c.decode(&arguments); err != nil {
		return nil, err
	}
	request := arguments.DiscoverRequest
	request.Tags = append(request.Tags, arguments.MoreTags...)
	if err := merge("q", &request.Query, arguments.LongQuery); err != nil {
		return nil, err
	}
	found, err := s.Discovery.Discover(ctx, c.Caller, request)
	if err != nil {
		return nil, err
	}
	encoded, err := found.AppendJSON(nil)
	return json.RawMessage(encoded), err
}
