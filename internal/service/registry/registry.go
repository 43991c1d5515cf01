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
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/smoke"
)

// Service changes the registry.
type Service struct {
	Store     *postgres.Store
	Catalog   *catalog.Catalog
	Browse    *browse.Service
	Discovery *discovery.Service
	Smoke     *smoke.Tester
	Vault     *secrets.Vault
	// Unpacking holds the packages that are being checked. NewUnpacking makes it.
	Unpacking *limits.Budget
	Metrics   *metrics.Set
	Logger    *slog.Logger
	Now       func() time.Time
}

// owned returns the latest state of a skill that the caller may change.
func (s *Service) owned(ctx context.Context, caller access.Caller, scope api.Scope, id skill.ID) (*catalog.Entry, error) {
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

// edit runs change on a locked skill, in a transaction. Edits are rare, so all
// take the graph's lock, which those that bring a release back need.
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
			return spent(locked)
		}
		return change(ctx, tx, locked)
	})
}

func spent(purged *skill.Skill) error {
	return api.Problemf(api.CodeConflict, "%s was purged, and its name stays spent: choose another", purged.ID)
}

// lockGraph makes the snapshot a true and steady picture of namespaces and
// dependencies for the rest of the transaction.
func (s *Service) lockGraph(ctx context.Context, tx *postgres.Tx) error {
	if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
		return err
	}
	return s.Catalog.Sync(ctx)
}

// refusal gathers the faults of several checks under the first one's code.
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
