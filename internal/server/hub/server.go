package hub

import (
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/server/clawhub"
	"skillshub/internal/server/console"
	"skillshub/internal/server/front"
	"skillshub/internal/server/mcp"
	"skillshub/internal/server/rest"
	"skillshub/internal/server/wellknown"
)

// newServer returns the REST server, with the other protocols mounted on its port.
func newServer(config Config, services front.Services, set *metrics.Set) *rest.Server {
	server := rest.New(rest.Options{
		Services: services, Metrics: set, Logger: config.Logger, RequireAuth: config.RequireAuth, RateLimit: config.RateLimit,
		TrustedProxies: config.TrustedProxies, PublicURL: config.PublicURL, MetricsElsewhere: config.MetricsElsewhere,
	})
	pages := console.Options{
		Services: services, Logger: config.Logger, Now: config.Now, RequireAuth: config.RequireAuth,
		PathPrefix: front.PathPrefix(config.PublicURL),
	}
	for _, mount := range console.Mounts(pages) {
		server.Mount(mount)
	}
	server.Mount(mcp.Mount(mcp.Options{Services: services, Logger: config.Logger, PublicURL: config.PublicURL}))
	server.Mount(mcp.MountMetadata(services))
	server.Mount(wellknown.Mount(services))
	server.Mount(clawhub.Mount(services))
	return server
}
