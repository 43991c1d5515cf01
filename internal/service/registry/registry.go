// Package registry makes every change that publishers and admins ask for.
//
// A change that needs a smoke invoke is checked twice: against the snapshot
// first, so that a refusal is quick and calls nobody, and again under the
// skill's lock, because no transaction is held open across the call.
package registry

import (
	"context"
	"log/slog"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/smoke"
	"skillshub/internal/service/usage"
)

// Service changes the registry.
type Service struct {
	Store     *postgres.Store
	Catalog   *catalog.Catalog
	Browse    *browse.Service
	Discovery *discovery.Service
	Usage     *usage.Service
	Smoke     *smoke.Tester
	Vault     *secrets.Vault
	Intake    *Intake
	Metrics   *metrics.Set
	Logger    *slog.Logger
	Now       func() time.Time
}

// findOwned returns the latest state of a skill, if the caller may change it.
func (s *Service) findOwned(ctx context.Context, caller access.Caller, scope api.Scope, id skill.ID) (*catalog.Entry, error) {
	if err := caller.Require(scope); err != nil {
		return nil, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return nil, err
	}
	entry, err := s.Catalog.Find(caller, id)
	if err != nil {
		return nil, err
	}
	return entry, caller.RequireIn(scope, entry.Namespace)
}

// edit runs change on a locked skill, in a transaction. Only edits that restore a release
// need the graph lock, but edits are rare, so all take it.
func (s *Service) edit(ctx context.Context, id skill.ID, change func(context.Context, *postgres.Tx, *skill.Skill) error) error {
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := s.lockGraph(ctx, tx); err != nil {
			return err
		}
		locked, err := tx.LockSkill(ctx, id)
		if err != nil {
			return err
		}
		if locked.Purged {
			return purgedError(locked)
		}
		return change(ctx, tx, locked)
	})
}

func purgedError(purged *skill.Skill) error {
	return api.Problemf(api.CodeConflict, "%s was purged, and its name cannot be used again: choose another", purged.ID)
}

// lockGraph takes the graph lock and syncs the snapshot. Its namespaces and dependencies
// are then exact, and cannot change until the transaction ends.
func (s *Service) lockGraph(ctx context.Context, tx *postgres.Tx) error {
	if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
		return err
	}
	return s.Catalog.Sync(ctx)
}

// refusal collects the faults of several checks. Its code is that of the first check that failed.
type refusal struct {
	code   api.Code
	faults []api.Fault
}

func (r *refusal) add(code api.Code, faults ...api.Fault) {
	if len(r.faults) == 0 {
		r.code = code
	}
	r.faults = append(r.faults, faults...)
}

func (r *refusal) err() error { return api.Refuse(r.code, r.faults...) }
