package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
)

// Bind makes a skill the first choice for a capability, for every caller who may see it.
func (s *Service) Bind(ctx context.Context, caller access.Caller, capability string, binding api.Binding) (api.Binding, error) {
	if err := caller.RequireHubAdmin(); err != nil {
		return api.Binding{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Binding{}, err
	}
	capability = skill.Fold(capability)
	var faults []api.Fault
	if skill.CheckNamespace(capability) != nil {
		faults = oneFault("/name", "invalid_name", "%.70q is not a capability: write up to 64 lower-case letters, digits, _, - and dots", capability)
	}
	provider, err := skill.ParseDependency(s.Catalog.ExpandToolName(caller, binding.Skill))
	if err == nil {
		_, _, err = s.Catalog.Select(caller, provider.ID, provider.Range)
	}
	if err != nil {
		faults = append(faults, api.Faultf("/skill", "invalid_provider", "%v", err))
	}
	if err := api.Refuse(api.CodeInvalidRequest, faults...); err != nil {
		return api.Binding{}, err
	}
	bound := api.Binding{Name: capability, Skill: provider.String()}
	return bound, s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.SaveBinding(ctx, capability, provider); err != nil {
			return err
		}
		return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "bind", Detail: map[string]any{"capability": capability, "skill": bound.Skill}})
	})
}

// Unbind removes a binding, so that the healthiest provider is picked.
func (s *Service) Unbind(ctx context.Context, caller access.Caller, capability string) error {
	if err := caller.RequireHubAdmin(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		deleted, err := tx.DeleteBinding(ctx, capability)
		if err != nil {
			return err
		} else if !deleted {
			return api.Problemf(api.CodeNotFound, "the capability %.70q is not bound", capability)
		}
		return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "unbind", Detail: map[string]any{"capability": capability}})
	})
}

// Bindings pages through the bindings whose skills the caller may see.
func (s *Service) Bindings(caller access.Caller, request page.Request) (api.Page[api.Binding], error) {
	bindings := map[string]api.Binding{}
	for capability, provider := range s.Catalog.Settings().Bindings {
		if s.Catalog.Visible(caller, provider.ID) != nil {
			bindings[capability] = api.Binding{Name: capability, Skill: provider.String()}
		}
	}
	return page.Of(request, "bindings", bindings)
}
