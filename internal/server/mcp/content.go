package mcp

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillshub/api"
	"skillshub/internal/format/jsonyaml"
)

// withBlocks returns the result of a call to an imported tool: the envelope as text, then the tool's own blocks.
// The text does not repeat them, since a model would have to read an image as base64.
func withBlocks(envelope api.GatewayReply) (*mcp.CallToolResult, error) {
	blocks := jsonyaml.ValueOf(envelope.Content)
	envelope.Content = nil
	structured, err := encode(envelope)
	if err != nil {
		return nil, err
	}
	text := structured
	if jsonyaml.ValueOf(envelope.Result).Get("content") == blocks {
		envelope.Result = json.RawMessage(jsonyaml.ValueOf(envelope.Result).Without("content"))
		if text, err = encode(envelope); err != nil {
			return nil, err
		}
	}
	content := append([]mcp.Content{&mcp.TextContent{Text: string(text)}}, contentOf(blocks)...)
	return &mcp.CallToolResult{Content: content, StructuredContent: structured}, nil
}

func contentOf(blocks jsonyaml.Value) (content []mcp.Content) {
	if !blocks.IsArray() {
		return nil
	}
	for _, block := range blocks.Items() {
		// The SDK decodes a block only as part of a result. One that it does not know is passed on as text.
		var one mcp.CallToolResult
		if json.Unmarshal([]byte(`{"content":[`+block+`]}`), &one) != nil {
			one.Content = []mcp.Content{&mcp.TextContent{Text: string(block)}}
		} else if block.Get("resource", "text") == `""` {
			one.Content[0] = verbatim{one.Content[0], block}
		}
		content = append(content, one.Content...)
	}
	return content
}

// verbatim is a block that is sent as it came. The SDK would leave out a resource's empty text, which clients require.
type verbatim struct {
	mcp.Content
	block jsonyaml.Value
}

func (v verbatim) MarshalJSON() ([]byte, error) { return []byte(v.block), nil }
