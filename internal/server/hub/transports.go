package hub

import (
	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/transport"
	"skillshub/internal/transport/endpoint"
)

// newTransports registers the transport of each callable kind of skill.
func newTransports(config Config, client *outbound.Client) transport.Set {
	return transport.Set{
		api.KindEndpoint: endpoint.New(client),
		api.KindScript:   config.Runner,
	}
}
