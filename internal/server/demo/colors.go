package demo

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// colorServer is an ordinary MCP server, which knows nothing of the hub.
func colorServer() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "colors", Version: "1.0.0"}, nil)
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	mcp.AddTool(server, &mcp.Tool{
		Name: "checkContrast", Description: "Measures how legible one color is on another, as WCAG contrast.", Annotations: readOnly,
	}, checkContrast)
	mcp.AddTool(server, &mcp.Tool{Name: "drawSwatch", Description: "Paints one color as a square PNG image.", Annotations: readOnly}, drawSwatch)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
}

type contrastParams struct {
	Foreground string `json:"foreground" jsonschema:"A hex color, such as #176b5f."`
	Background string `json:"background" jsonschema:"A hex color, such as #ffffff."`
}

type contrastResult struct {
	Contrast float64 `json:"contrast" jsonschema:"Between 1 and 21."`
	Legible  bool    `json:"legible" jsonschema:"Whether it meets WCAG's level AA, which is 4.5."`
}

func checkContrast(_ context.Context, _ *mcp.CallToolRequest, params contrastParams) (*mcp.CallToolResult, contrastResult, error) {
	foreground, err := parseColor(params.Foreground)
	if err != nil {
		return nil, contrastResult{}, err
	}
	background, err := parseColor(params.Background)
	if err != nil {
		return nil, contrastResult{}, err
	}
	a, b := luminance(foreground), luminance(background)
	contrast := (max(a, b) + 0.05) / (min(a, b) + 0.05)
	return nil, contrastResult{Contrast: math.Round(100*contrast) / 100, Legible: contrast >= 4.5}, nil
}

// luminance is WCAG 2's relative luminance.
func luminance(c color.RGBA) float64 {
	linear := func(channel uint8) float64 {
		value := float64(channel) / math.MaxUint8
		if value <= 0.04045 {
			return value / 12.92
		}
		return math.Pow((value+0.055)/1.055, 2.4)
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

type swatchParams struct {
	Color string `json:"color" jsonschema:"A hex color, such as #176b5f."`
}

func drawSwatch(_ context.Context, _ *mcp.CallToolRequest, params swatchParams) (*mcp.CallToolResult, any, error) {
	const side = 64
	fill, err := parseColor(params.Color)
	if err != nil {
		return nil, nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{fill}))
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{MIMEType: "image/png", Data: encoded.Bytes()}}}, nil, err
}

func parseColor(text string) (color.RGBA, error) {
	rgb, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	if err != nil || len(rgb) != 3 {
		return color.RGBA{}, fmt.Errorf("%.20q is not a color: write six hex digits, such as #176b5f", text)
	}
	return color.RGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: math.MaxUint8}, nil
}
