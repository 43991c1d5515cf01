package hub

import (
	"skillshub/internal/clawhub"
	"skillshub/internal/front"
	"skillshub/internal/httpapi"
	"skillshub/internal/mcpapi"
	"skillshub/internal/wellknown"
)

// fronts lists the protocols that share the REST front's port and its services.
func fronts(rest httpapi.Options) []front.Mount {
	return []front.Mount{
		mcpapi.Mount(mcpapi.Options{Catalog: rest.Catalog, Gateway: rest.Gateway, Shelf: rest.Shelf, Logger: rest.Logger, PublicURL: rest.PublicURL}),
		wellknown.Mount(wellknown.Options{Catalog: rest.Catalog, Shelf: rest.Shelf}),
		clawhub.Mount(clawhub.Options{Catalog: rest.Catalog, Registry: rest.Registry, Shelf: rest.Shelf}),
	}
}
