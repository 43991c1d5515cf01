// Package plugin stages plugins, and switches their skills, hooks and jobs together.
//
// Staging checks a version and stores its archive, which is immutable. It changes
// nothing that callers see. Activation reads that archive and checks it again.
// One transaction then makes the whole switch, under postgres.LockGraph, which
// serializes activations. A rollback is the activation of an earlier version.
//
// A plugin's hooks and schedules are named "namespace:plugin:name", a form that
// admins cannot use. Only tokens that may publish in its namespace see a plugin.
package plugin

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	lru "github.com/hashicorp/golang-lru/v2"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/page"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/registry"
	"skillshub/internal/service/schedule"
	"skillshub/internal/transport"
)

const (
	// keepRemoved is longer than the retries of a hook script that was queued before the removal.
	keepRemoved    = 24 * time.Hour
	cachedVersions = 256
)

// Options holds the service's dependencies.
type Options struct {
	Store      *postgres.Store
	Catalog    *catalog.Catalog
	Registry   *registry.Service
	Hooks      *hook.Service
	Schedules  *schedule.Service
	Transports transport.Set
	Metrics    *metrics.Set
	Now        func() time.Time
}

// Service manages plugins.
type Service struct {
	Options

	// versions caches those whose hooks have run, by "namespace/name@version".
	versions *lru.Cache[string, *api.PluginVersion]
	// unpacking is a separate limit for hook scripts, which must not wait behind a smoke test.
	unpacking *limits.Budget
}

// New returns a service.
func New(options Options) *Service {
	versions, _ := lru.New[string, *api.PluginVersion](cachedVersions) // fails only for a size below 1
	return &Service{Options: options, versions: versions, unpacking: registry.NewUnpacking()}
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_plugins" }

// AddJobs schedules the deletion of removed plugins' files.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	postgres.Every(jobs, time.Hour, pruneJob{}, func(ctx context.Context) error {
		return s.Store.PrunePluginArchives(ctx, s.Now().Add(-keepRemoved))
	})
}

// Get returns a plugin with its versions.
func (s *Service) Get(ctx context.Context, caller access.Caller, id skill.ID) (api.Plugin, error) {
	plugin, err := s.find(ctx, caller, api.ScopePublish, id)
	if err != nil {
		return api.Plugin{}, err
	}
	return describe(ctx, s.Store.Reader, caller, plugin)
}

// List pages through the plugins of the caller's namespaces, by name.
func (s *Service) List(ctx context.Context, caller access.Caller, request page.Request) (api.Page[api.Plugin], error) {
	if err := caller.Require(api.ScopePublish); err != nil {
		return api.Page[api.Plugin]{}, err
	}
	plugins, err := s.Store.Plugins(ctx)
	if err != nil {
		return api.Page[api.Plugin]{}, err
	}
	maps.DeleteFunc(plugins, func(_ string, plugin *postgres.Plugin) bool { return !canSee(caller, plugin) })
	found, err := page.Of(request, "plugins", plugins)
	listed := api.Page[api.Plugin]{Items: make([]api.Plugin, len(found.Items)), NextCursor: found.NextCursor}
	for i := 0; i < len(found.Items) && err == nil; i++ {
		listed.Items[i], err = describe(ctx, s.Store.Reader, caller, found.Items[i])
	}
	return listed, err
}

// find gives an unauthorized caller the same error whether or not the plugin exists.
func (s *Service) find(ctx context.Context, caller access.Caller, scope api.Scope, id skill.ID) (*postgres.Plugin, error) {
	if err := caller.RequireIn(scope, id.Namespace); err != nil {
		return nil, err
	}
	plugins, err := s.Store.Plugins(ctx)
	if err == nil && plugins[id.Key()] == nil {
		err = missing(id)
	}
	return plugins[id.Key()], err
}

func canSee(caller access.Caller, plugin *postgres.Plugin) bool {
	return caller.Can(api.ScopePublish, plugin.Namespace)
}

func missing(id skill.ID) error {
	return api.Problemf(api.CodeNotFound, "there is no plugin %.140q: stage it first, or check the name", id.String())
}

func describe(ctx context.Context, db postgres.Reader, caller access.Caller, plugin *postgres.Plugin) (api.Plugin, error) {
	versions, err := db.PluginVersions(ctx, plugin.ID)
	for i := 0; i < len(versions) && err == nil; i++ {
		err = markVerified(ctx, db, &versions[i])
	}
	slices.SortFunc(versions, func(a, b api.PluginVersion) int {
		return semver.MustParse(b.Version).Compare(semver.MustParse(a.Version))
	})
	// A wider reach may name namespaces that this caller must not know of.
	reach := slices.DeleteFunc(slices.Clone(plugin.Reach), func(pattern string) bool {
		return pattern != access.Everywhere && !caller.Namespaces.Cover(pattern)
	})
	return api.Plugin{
		Namespace: plugin.Namespace, Name: plugin.Name, Active: plugin.Active, Previous: plugin.Previous, Reach: reach, Versions: versions,
	}, err
}

// change runs work under postgres.LockGraph, where the snapshot and the plugins are up to date and cannot change.
func (s *Service) change(ctx context.Context, work func(context.Context, *postgres.Tx, map[string]*postgres.Plugin) error) error {
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if err := tx.Lock(ctx, postgres.LockGraph); err != nil {
			return err
		}
		if err := s.Catalog.Sync(ctx); err != nil {
			return err
		}
		plugins, err := tx.Plugins(ctx)
		if err != nil {
			return err
		}
		return work(ctx, tx, plugins)
	})
}

func (s *Service) audit(ctx context.Context, tx *postgres.Tx, caller access.Caller, action string, id skill.ID, version string, detail map[string]any) error {
	detail["plugin"] = id.String()
	return tx.Audit(ctx, caller, s.Now(), postgres.Act{Action: "plugin_" + action, Subject: skill.ID{Namespace: id.Namespace}, Version: version, Detail: detail})
}

// count records a change's outcome. It takes a pointer because it is deferred.
func (s *Service) count(action string, err *error) {
	outcome := "ok"
	if *err != nil {
		outcome = strings.ToLower(string(cmp.Or(api.CodeOf(*err), api.CodeInternal)))
	}
	s.Metrics.PluginChanges.WithLabelValues(action, outcome).Inc()
}
