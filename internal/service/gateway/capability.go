package gateway

import (
	"cmp"
	"context"
	"slices"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
)

const (
	// maxProviders is how many are tried for one capability.
	maxProviders = 3
	// maxCandidates bounds how many schemas the params are validated against.
	maxCandidates = 20
)

// InvokeCapability calls the best provider of a capability, and others if it fails.
func (s *Service) InvokeCapability(ctx context.Context, caller access.Caller, capability string, request Request) (Reply, error) {
	return s.serve(ctx, caller, request, func(ctx context.Context, c *call) (*target, Reply, error) {
		if caller.Delegation != nil {
			return nil, Reply{}, api.Problemf(api.CodeForbidden,
				"a delegate token reaches only its skill's dependencies: call one of them by name")
		}
		// By default the token's own namespaces are trusted, but "*" trusts none.
		within := slices.DeleteFunc(slices.Clone(caller.Namespaces), func(pattern string) bool { return pattern == access.Everywhere })
		if len(c.Namespaces) > 0 {
			within = access.Patterns(c.Namespaces)
		} else if len(caller.Toolsets) > 0 {
			// The set's owner has chosen whom to trust, and the caller sees nothing else.
			within = access.Patterns{access.Everywhere}
		}
		providers, rejection := s.providers(ctx, c, capability, within, 0)
		if set := caller.Toolset(); len(providers) == 0 && set != "" {
			return nil, Reply{}, cmp.Or(rejection, error(api.Problemf(api.CodeNoProvider,
				"no skill in the toolset %s provides %.70q: ask %s to add one", set, capability, s.Catalog.ToolsetOwner(caller))))
		} else if len(providers) == 0 {
			return nil, Reply{}, cmp.Or(rejection, error(api.Problemf(api.CodeNoProvider,
				"no skill in the namespaces %q provides %.70q: name those that you trust with ?namespace=, or ask an admin to bind it",
				[]string(within), capability)))
		}
		// A repeat may get another provider, so the claim is on the capability. Its name cannot clash with a skill's, which
		// has a slash.
		reply, err := s.start(ctx, c, providers[0], skill.Fold(capability), providers[1:])
		return providers[0], reply, err
	})
}

// providers returns the providers that accept the params: first the one that an admin bound, then the healthiest in
// the namespaces within. The error says why the best of the others was left out.
func (s *Service) providers(ctx context.Context, c *call, capability string, within access.Patterns, except int64) ([]*target, error) {
	var found []*target
	var rejection error
	var candidates []skill.Dependency
	if bound, ok := s.Catalog.Settings().Bindings[skill.Fold(capability)]; ok {
		candidates = append(candidates, s.Catalog.Successor(c.caller, bound))
	}
	entries := slices.DeleteFunc(s.Catalog.Providers(capability), func(entry *catalog.Entry) bool {
		return entry.State == api.StateRetired || !within.Match(entry.Namespace) || !entry.VisibleTo(c.caller)
	})
	slices.SortStableFunc(entries, func(a, b *catalog.Entry) int { return cmp.Compare(providerScore(b), providerScore(a)) })
	for _, entry := range entries[:min(len(entries), maxCandidates)] {
		candidates = append(candidates, skill.Dependency{ID: entry.ID})
	}

	for _, candidate := range candidates {
		t, err := s.route(ctx, c, candidate)
		if api.CodeOf(err) == api.CodeUnavailable {
			rejection = cmp.Or(rejection, err)
		}
		if err != nil || t.Row == except || slices.ContainsFunc(found, func(other *target) bool { return other.Row == t.Row }) {
			continue
		}
		if err := s.prepare(ctx, c, t); err != nil {
			rejection = cmp.Or(rejection, err)
		} else if found = append(found, t); len(found) == maxProviders {
			break
		}
	}
	return found, rejection
}

// providerScore puts zombies last, and lets an active skill win a tie with a deprecated one.
func providerScore(entry *catalog.Entry) float64 {
	switch entry.State {
	case api.StateZombie:
		return entry.Health.Score - 2
	case api.StateDeprecated:
		return entry.Health.Score - 1e-6
	}
	return entry.Health.Score
}
