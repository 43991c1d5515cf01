package source

import (
	"context"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

// Owned pages through the sources of every namespace where the caller may publish. It stops reading when the page is full.
func (s *Service) Owned(ctx context.Context, caller access.Caller, request page.Request) (none api.Page[api.Source], err error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return none, err
	}
	window, err := request.Open("owned sources")
	if err != nil {
		return none, err
	}
	namespaces, err := s.Store.SourceNamespaces(ctx)
	if err != nil {
		return none, err
	}
	prefix := func(namespace string) string { return skill.Fold(namespace) + "/" }
	slices.SortFunc(namespaces, func(a, b string) int { return strings.Compare(prefix(a), prefix(b)) })

	owned := map[string]api.Source{}
	for _, namespace := range namespaces {
		alreadySent := prefix(namespace) < window.After && !strings.HasPrefix(window.After, prefix(namespace))
		if alreadySent || len(owned) > window.Limit || !caller.Can(api.ScopePublish, namespace) {
			continue
		}
		sources, err := s.Store.Sources(ctx, namespace)
		if err != nil {
			return none, err
		}
		counts := s.countSkills(namespace)
		for name, source := range sources {
			if key := prefix(namespace) + name; key > window.After {
				source.Skills = counts[key]
				owned[key] = source
			}
		}
	}
	return page.Of(request, "owned sources", owned)
}
