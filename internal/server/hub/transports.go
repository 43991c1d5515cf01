package hub

import (
	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/transport"
	"skillshub/internal/transport/endpoint"
	"skillshub/internal/transport/mcp"
	"skillshub/internal/transport/openapi"
)

// newTransports registers the transport of each callable kind of skill.
func newTransports(config Config, client *outbound.Client) transport.Set {
	return transport.Set{
		api.KindEndpoint: endpoint.New(client),
		api.KindMCP:      mcp.New(client),
		api.KindOpenAPI:  openapi.New(client),
		api.KindScript:   config.Runner,
	}
}
