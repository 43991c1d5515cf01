// Package source follows MCP servers, OpenAPI documents, git repositories and other hubs, and keeps a skill for each of their tools.
//
// A sync lists the source, compares each tool with its skill's last version, and writes the
// differences in batches. Each batch is whole, and the plan comes from what is stored, so a sync
// that is cut short is safe to repeat. A lease keeps two syncs of one source apart, across replicas.
package source

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/registry"
	"skillshub/internal/service/secrets"
	"skillshub/internal/transport"
)

const (
	maxSources       = 100
	syncsForOneToken = 16
)

// Options holds what the service works with.
type Options struct {
	Store      *postgres.Store
	Catalog    *catalog.Catalog
	Registry   *registry.Service
	Vault      *secrets.Vault
	Transports transport.Set
	Client     *outbound.Client
	Metrics    *metrics.Set
	Logger     *slog.Logger
	Now        func() time.Time
	// RequireAuth says that reads need a token on this hub, so a public namespace is not open to everyone.
	RequireAuth bool
}

// Service keeps sources and syncs them.
type Service struct {
	Options
	requested    limits.KeyedCounter[string]
	drifts       drifts
	repositories *limits.Budget
}

// New returns a service. Run must be running for sources to be followed.
func New(options Options) *Service {
	return &Service{
		Options: options, requested: limits.KeyedCounter[string]{Max: syncsForOneToken},
		repositories: limits.NewBudget("repositories to read", repositoriesAtOnce, listTimeout/2),
	}
}

// Put saves a source and syncs it. If it cannot be read, nothing is saved.
func (s *Service) Put(ctx context.Context, caller access.Caller, id skill.ID, settings api.SourceSettings, dryRun bool) (api.Sync, error) {
	id = skill.ID{Namespace: strings.ToLower(id.Namespace), Name: strings.ToLower(id.Name)}
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return api.Sync{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, s.check(id, &settings)...); err != nil {
		return api.Sync{}, err
	}
	return s.exclusively(ctx, caller, id, dryRun, func(r *run) error {
		wasPinned := r.stored != nil && pinned(r.stored.SourceSettings)
		if settings.Pinned == nil {
			settings.Pinned = &wasPinned
		}
		if r.repins = *settings.Pinned != wasPinned; r.repins {
			if err := caller.RequireIn(api.ScopeAdmin, id.Namespace); err != nil {
				return err
			}
		}
		if r.stored == nil {
			if err := s.checkRoom(ctx, id); err != nil {
				return err
			}
		}
		r.settings, r.saves = settings, true
		return r.sync(ctx)
	})
}

func (s *Service) checkRoom(ctx context.Context, id skill.ID) error {
	others, err := s.Store.Sources(ctx, id.Namespace)
	if len(others) >= maxSources {
		return api.Problemf(api.CodeConflict, "%s has %d sources, which is the limit: remove one", id.Namespace, maxSources)
	}
	return err
}

// Sync syncs a saved source now.
func (s *Service) Sync(ctx context.Context, caller access.Caller, id skill.ID, dryRun bool) (api.Sync, error) {
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return api.Sync{}, err
	}
	return s.exclusively(ctx, caller, id, dryRun, func(r *run) (err error) {
		if r.stored == nil {
			return notFound(id)
		}
		r.settings = r.stored.SourceSettings
		if r.settings.Document, err = s.Store.SourceDocument(ctx, id); err != nil {
			return err
		}
		return r.sync(ctx)
	})
}

// Delete stops following a source, and deprecates its skills.
func (s *Service) Delete(ctx context.Context, caller access.Caller, id skill.ID) error {
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return err
	}
	_, err := s.exclusively(ctx, caller, id, false, func(r *run) error {
		if r.stored == nil {
			return notFound(id)
		}
		return r.remove(ctx)
	})
	return err
}

// Get returns a source with its last sync. Its address may hold a secret, so only publishers see it.
func (s *Service) Get(ctx context.Context, caller access.Caller, id skill.ID) (api.Source, error) {
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return api.Source{}, err
	}
	stored, err := s.Store.Source(ctx, id)
	if err != nil {
		return api.Source{}, err
	}
	if stored == nil {
		return api.Source{}, notFound(id)
	}
	stored.Skills = s.countSkills(id.Namespace)[id.Key()]
	stored.Drift, err = s.Store.Drifts(ctx, skill.ID{Namespace: stored.Namespace, Name: stored.Name})
	return *stored, err
}

// List pages through a namespace's sources.
func (s *Service) List(ctx context.Context, caller access.Caller, namespace string, request page.Request) (api.Page[api.Source], error) {
	if err := caller.RequireIn(api.ScopePublish, namespace); err != nil {
		return api.Page[api.Source]{}, err
	}
	sources, err := s.Store.Sources(ctx, namespace)
	if err != nil {
		return api.Page[api.Source]{}, err
	}
	counts := s.countSkills(namespace)
	for key, source := range sources {
		source.Skills = counts[skill.Fold(namespace)+"/"+key]
		sources[key] = source
	}
	return page.Of(request, "sources", sources)
}

// countSkills counts the skills that are not retired, by their source's key.
func (s *Service) countSkills(namespace string) map[string]int {
	counts := map[string]int{}
	for _, entry := range s.Catalog.EntriesIn(namespace) {
		if entry.State != api.StateRetired {
			counts[skill.Fold(entry.Source)]++
		}
	}
	return counts
}

func pinned(settings api.SourceSettings) bool { return settings.Pinned != nil && *settings.Pinned }

func notFound(id skill.ID) error {
	return api.Problemf(api.CodeNotFound, "there is no source %.140q: list the namespace's sources, or import it", id)
}
