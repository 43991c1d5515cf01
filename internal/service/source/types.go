package source

import (
	"context"

	"skillshub/api"
)

// sourceType is one kind of place that the hub follows.
type sourceType struct {
	// check lists the faults in the settings that depend on the type, url among them, and fills in their defaults.
	check func(*Service, *api.SourceSettings) []api.Fault
	// read fetches what the source offers, and changes nothing. An *outbound.Failure becomes SOURCE_FAILED.
	read func(*run, context.Context) (reading, error)
	// remove deprecates the skills of a source that is being deleted.
	remove func(r *run, ctx context.Context, reason string) error
}

var sourceTypes = map[string]sourceType{
	string(api.KindMCP):     toolSource,
	string(api.KindOpenAPI): toolSource,
	api.SourceGit:           gitSource,
	api.SourceHub:           hubSource,
}

// reading is what a source offered, ready to be applied.
type reading struct {
	// apply brings the skills up to date once the settings are saved, and adds to the run's result. It honours a dry run.
	// It returns the cursor for the next sync, or "" if that sync must read everything again.
	apply func(context.Context) (cursor string, err error)
	// incomplete says why part of the source could not be read.
	incomplete string
}

// refuseToolSettings lists the settings that are given though only a source of tools can honour them.
func refuseToolSettings(settings *api.SourceSettings) (faults []api.Fault) {
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"document", settings.Document != ""},
		{"base_url", settings.BaseURL != ""},
		{"trust_annotations", settings.TrustAnnotations},
		{"timeout_ms", settings.TimeoutMS != 0},
		{"overrides", len(settings.Overrides) > 0},
	} {
		if field.given {
			faults = append(faults, api.Faultf("/"+field.name, "not_allowed",
				"%s does not apply to a %s source, whose skills bring their own manifests: leave it out", field.name, settings.Type))
		}
	}
	return faults
}
