package hub

import (
	"time"

	"skillshub/internal/server/clawhub"
	"skillshub/internal/server/console"
	"skillshub/internal/server/front"
	"skillshub/internal/server/mcp"
	"skillshub/internal/server/rest"
	"skillshub/internal/server/wellknown"
)

// fronts lists the protocols that share the REST front's port and its services.
func fronts(rest rest.Options, now func() time.Time) []front.Mount {
	console := console.Mounts(console.Options{
		Catalog: rest.Catalog, Browse: rest.Browse, Discovery: rest.Discovery,
		Auth: rest.Auth, Registry: rest.Registry, Downloads: rest.Downloads, Gateway: rest.Gateway, Lifecycle: rest.Lifecycle,
		Hooks: rest.Hooks, Schedules: rest.Schedules, Plugins: rest.Plugins, Logger: rest.Logger, Now: now, RequireAuth: rest.RequireAuth,
		Tasks: rest.Tasks, Approvals: rest.Approvals, Usage: rest.Usage,
	})
	return append(console,
		mcp.Mount(mcp.Options{
			Catalog: rest.Catalog, Browse: rest.Browse, Discovery: rest.Discovery,
			Gateway: rest.Gateway, Tasks: rest.Tasks, Downloads: rest.Downloads, Logger: rest.Logger, PublicURL: rest.PublicURL,
		}),
		wellknown.Mount(wellknown.Options{Catalog: rest.Catalog, Downloads: rest.Downloads}),
		clawhub.Mount(clawhub.Options{
			Catalog: rest.Catalog, Browse: rest.Browse, Discovery: rest.Discovery,
			Registry: rest.Registry, Downloads: rest.Downloads,
		}),
	)
}
