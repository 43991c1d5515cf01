// Package toolset keeps the named sets of skills that agents are given, and describes their members as tools.
//
// It does not enforce them. A caller carries its sets, and the catalog hides every other skill from it.
package toolset

import (
	"context"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/etag"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/registry"
	"skillshub/internal/transport"
)

// Options holds what the service works with.
type Options struct {
	Catalog    *catalog.Catalog
	Registry   *registry.Service
	Transports transport.Set
	Now        func() time.Time
}

// Service saves and reads toolsets.
type Service struct {
	Options
	definitions *lru.Cache[definitionKey, []byte]
}

// New returns a service with an empty cache.
func New(options Options) *Service {
	definitions, _ := lru.New[definitionKey, []byte](cachedDefinitions) // fails only for a size below 1
	return &Service{options, definitions}
}

// ETag identifies one save of a toolset. A hash of its members would let a reader test guesses at the hidden ones.
func ETag(set api.Toolset) string { return etag.Of(set.UpdatedAt.UnixMicro()) }

// lock keeps other writers out and checks a condition. It returns when the set was last saved, which is zero if there is none.
func lock(ctx context.Context, tx *postgres.Tx, id skill.ID, only etag.Condition) (savedAt time.Time, err error) {
	if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
		return savedAt, err
	}
	found, err := tx.Toolsets(ctx, []string{id.Key()})
	if err != nil {
		return savedAt, err
	}
	var current string
	if len(found) > 0 {
		savedAt = found[0].UpdatedAt
		current = ETag(api.Toolset{UpdatedAt: savedAt})
	}
	return savedAt, only.Check("the toolset "+id.String(), current)
}

// Put adds a toolset, or replaces the one of its name.
func (s *Service) Put(
	ctx context.Context, caller access.Caller, id skill.ID, settings api.ToolsetSettings, only etag.Condition,
) (api.Toolset, error) {
	id = skill.ID{Namespace: strings.ToLower(id.Namespace), Name: strings.ToLower(id.Name)}
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return api.Toolset{}, err
	}
	if err := s.Catalog.Sync(ctx); err != nil {
		return api.Toolset{}, err
	}
	if err := api.Refuse(api.CodeInvalidRequest, s.check(caller, id, &settings)...); err != nil {
		return api.Toolset{}, err
	}
	set := access.NewToolset(id, settings, s.Now().UTC().Truncate(time.Microsecond))
	if old := s.Catalog.Toolset(id); old != nil {
		set.ID = old.ID
	} else if len(s.in(id.Namespace)) >= maxToolsets {
		return api.Toolset{}, api.Problemf(api.CodeConflict, "%s has %d toolsets, which is the limit: delete one", id.Namespace, maxToolsets)
	}
	err := s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		savedAt, err := lock(ctx, tx, id, only)
		if err != nil {
			return err
		} else if !set.UpdatedAt.After(savedAt) {
			// Each save needs an ETag of its own, whatever the replicas' clocks say.
			set.UpdatedAt = savedAt.Add(time.Microsecond)
		}
		if set.Namespace, err = s.Registry.PrepareImport(ctx, tx, caller, id.Namespace); err != nil {
			return err
		}
		if err := tx.SaveToolset(ctx, set); err != nil {
			return err
		}
		return s.audit(ctx, tx, caller, "toolset_save", set.ID)
	})
	if err != nil {
		return api.Toolset{}, err
	}
	return s.describeFully(ctx, caller, set)
}

// Delete removes a toolset. The tokens that are confined to it then reach nothing.
func (s *Service) Delete(ctx context.Context, caller access.Caller, id skill.ID, only etag.Condition) error {
	if err := caller.RequireIn(api.ScopePublish, id.Namespace); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if _, err := lock(ctx, tx, id, only); err != nil {
			return err
		}
		if deleted, err := tx.DeleteToolset(ctx, id); err != nil {
			return err
		} else if !deleted {
			return api.Problemf(api.CodeNotFound, "there is no toolset %.140q: list the namespace's toolsets", id.String())
		}
		return s.audit(ctx, tx, caller, "toolset_delete", id)
	})
}

// audit leaves out the members, some of which the namespace's admins may not be allowed to see.
func (s *Service) audit(ctx context.Context, tx *postgres.Tx, caller access.Caller, action string, id skill.ID) error {
	act := postgres.Act{Action: action, Subject: skill.ID{Namespace: id.Namespace}, Detail: map[string]any{"toolset": id.String()}}
	return tx.Audit(ctx, caller, s.Now(), act)
}

// Get returns a toolset with its members.
func (s *Service) Get(ctx context.Context, caller access.Caller, id skill.ID) (api.Toolset, error) {
	set, err := s.Catalog.FindToolset(caller, id)
	if err != nil {
		return api.Toolset{}, err
	}
	return s.describeFully(ctx, caller, set)
}

// List pages through the toolsets that the caller may see, in one namespace or, for "", in all.
func (s *Service) List(caller access.Caller, namespace string, request page.Request) (api.Page[api.Toolset], error) {
	visible := map[string]*access.Toolset{}
	for _, set := range s.in(namespace) {
		if s.Catalog.SeesToolset(caller, set) {
			visible[set.Key()] = set
		}
	}
	sets, err := page.Of(request, "toolsets", visible)
	described := api.Page[api.Toolset]{Items: []api.Toolset{}, NextCursor: sets.NextCursor}
	for _, set := range sets.Items {
		described.Items = append(described.Items, s.describe(caller, set))
	}
	return described, err
}

func (s *Service) in(namespace string) []*access.Toolset {
	return slices.DeleteFunc(s.Catalog.Toolsets(), func(set *access.Toolset) bool {
		return namespace != "" && skill.Fold(set.Namespace) != skill.Fold(namespace)
	})
}

func (s *Service) describe(caller access.Caller, set *access.Toolset) api.Toolset {
	described := api.Toolset{
		Namespace: set.Namespace, Name: set.Name, ToolsetSettings: set.ToolsetSettings,
		URL: caller.HubURL + "/mcp/" + set.String(), UpdatedAt: set.UpdatedAt,
	}
	described.Skills = slices.DeleteFunc(slices.Clone(set.Skills), func(item string) bool { return s.hides(caller, item) })
	described.Hidden = len(set.Skills) - len(described.Skills)
	return described
}

// hides reports whether one item of a set would tell the caller of a private skill or namespace.
func (s *Service) hides(caller access.Caller, item string) bool {
	if member, err := skill.ParseDependency(item); err == nil {
		return s.Catalog.Visible(caller, member.ID) == nil
	}
	return item != access.Everywhere && !s.matchesNamespace(caller, item)
}
