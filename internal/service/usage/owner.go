package usage

import (
	"context"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
)

// These bound the lists that an owner gets.
const maxCallers, maxErrors = 5000, 100

// Of returns a skill's callers and errors to its owner. It reads tallies, and never the call log.
func (s *Service) Of(ctx context.Context, caller access.Caller, id skill.ID) (usage api.Usage, _ error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return usage, err
	}
	entry, err := s.Catalog.FindUnpurged(caller, id)
	if err != nil {
		return usage, err
	}
	if err := caller.RequireIn(api.ScopePublish, entry.Namespace); err != nil {
		return usage, err
	}
	if usage.Callers, usage.Truncated, err = s.callers(ctx, entry.Skill, ""); err != nil {
		return usage, err
	}
	usage.Errors, err = s.Store.Errors(ctx, entry.Skill, health.WindowStart(s.Now()), maxErrors)
	return usage, err
}

func (s *Service) callers(ctx context.Context, of *skill.Skill, version string) (_ []api.CallerUsage, truncated bool, _ error) {
	// An owner expects to find the calls that this replica has just served.
	if err := s.flush(ctx); unreachable(err) {
		return nil, false, err
	} else if err != nil {
		// A batch about other skills must not stop an urgent yank.
		s.Logger.ErrorContext(ctx, "usage was not stored", "error", err)
	}
	callers, err := s.Store.Callers(ctx, of, version, health.WindowStart(s.Now()), maxCallers+1)
	return callers[:min(len(callers), maxCallers)], len(callers) > maxCallers, err
}
