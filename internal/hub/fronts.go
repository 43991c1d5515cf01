package hub

import (
	"skillshub/internal/front"
	"skillshub/internal/httpapi"
)

// fronts lists the protocols that share the REST front's port and its services.
func fronts(rest httpapi.Options) []front.Mount {
	return []front.Mount{
		// One line for each front.
	}
}
