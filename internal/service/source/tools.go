package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/imported"
	"skillshub/internal/transport"
)

// toolSource is a source that lists tools, whose manifests and versions the hub makes: an MCP server or an OpenAPI document.
var toolSource = sourceType{check: (*Service).checkTools, read: (*run).readTools, remove: (*run).removeTools}

func (s *Service) checkTools(settings *api.SourceSettings) []api.Fault {
	lister, ok := s.Transports[api.Kind(settings.Type)].(transport.Lister)
	if !ok {
		return []api.Fault{api.Faultf("/type", "enum", "this replica cannot read sources of the type %q", settings.Type)}
	}
	faults := slices.Concat(lister.CheckSource(*settings), checkURLField("url", settings.URL), checkURLField("base_url", settings.BaseURL))
	if settings.TimeoutMS = cmp.Or(settings.TimeoutMS, defaultTimeoutMS); settings.TimeoutMS < 0 || settings.TimeoutMS > maxTimeoutMS {
		faults = append(faults, api.Faultf("/timeout_ms", "out_of_range", "timeout_ms is %d: give 1 to %d", settings.TimeoutMS, maxTimeoutMS))
	}
	return append(faults, checkOverrides(settings)...)
}

func (r *run) readTools(ctx context.Context) (reading, error) {
	listing, err := r.list(ctx)
	apply := func(ctx context.Context) (string, error) { return "", r.update(ctx, listing) }
	return reading{apply: apply, incomplete: listing.Incomplete}, err
}

func (r *run) list(ctx context.Context) (imported.Listing, error) {
	if namespace := r.Catalog.Namespace(r.id.Namespace); namespace != nil && namespace.RequireSignature {
		return imported.Listing{}, api.Problemf(api.CodeSignatureInvalid,
			"%s takes only signed versions, and nobody signs an imported tool: import into another namespace", namespace.Name)
	}
	lister, ok := r.Transports[api.Kind(r.settings.Type)].(transport.Lister)
	if !ok {
		return imported.Listing{}, transport.SourceFailed(api.ReasonNotProtocol, "this replica cannot read sources of the type %q", r.settings.Type)
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	identity := func(url string) (outbound.Identity, error) { return r.Vault.Identity(r.id.Namespace, url) }
	listing, err := lister.List(ctx, transport.Source{SourceSettings: r.settings, Identity: identity})
	if _, named := errors.AsType[*outbound.Failure](err); !named && errors.Is(err, context.DeadlineExceeded) {
		err = transport.SourceFailed(api.ReasonTimeout, "the source was not read within %s: check that it answers", listTimeout)
	} else if len(listing.Tools) > imported.MaxTools {
		err = transport.SourceFailed(api.ReasonTooLarge, "the source lists more than %d tools: split it", imported.MaxTools)
	}
	return listing, err
}

func (r *run) removeTools(ctx context.Context, reason string) error {
	r.loadSkills()
	return r.deprecateOthers(ctx, nil, reason)
}
