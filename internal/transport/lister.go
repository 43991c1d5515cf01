package transport

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/imported"
)

// Lister is the part of an Imported kind's transport that reads a source.
type Lister interface {
	// CheckSource lists the settings that a source of this type lacks, or cannot have.
	CheckSource(settings api.SourceSettings) []api.Fault
	// List returns a source's tools, and calls none of them. If the source cannot be
	// read at all, the error is an *outbound.Failure or a problem from SourceFailed.
	List(ctx context.Context, source Source) (imported.Listing, error)
}

// Source is a source, as a Lister needs it.
type Source struct {
	api.SourceSettings
	// Identity returns what a request to a URL must carry.
	Identity func(url string) (outbound.Identity, error)
}

// SourceFailed reports that a source cannot be read. reason is one of the api.Reason values.
func SourceFailed(reason, format string, args ...any) *api.Problem {
	problem := api.Problemf(api.CodeSourceFailed, format, args...)
	problem.Reason = reason
	return problem
}
