// Package hook keeps the hub's hooks, and does the part of their work that needs
// I/O: quotas, the cache, webhooks and scripts. The package hookrule has the rest.
//
// An observer never runs in a call's path. Its delivery is a job, which whoever
// caused the event stores in the same transaction as the cause.
package hook

import (
	"context"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/secrets"
)

// Options holds what hooks work with.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Vault   *secrets.Vault
	Client  *outbound.Client
	// Runner is nil on a hub that has none.
	Runner  *outbound.Runner
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time
}

// Service manages and runs hooks.
type Service struct {
	Options
	// PluginScript returns a file of a plugin's version, ready to run.
	PluginScript func(ctx context.Context, plugin, entry string) (outbound.Script, error)

	cache *cache
}

// New returns a service with an empty cache.
func New(options Options) *Service { return &Service{Options: options, cache: newCache()} }

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_quotas" }

// AddJobs has deliveries made, and spent quotas pruned.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	if s.Runner != nil {
		jobs.AddQueue(queueScripts, scriptWorkers)
	}
	river.AddWorker(jobs.Workers, river.WorkFunc(s.deliver))
	postgres.Every(jobs, time.Hour, pruneJob{}, func(ctx context.Context) error { return s.Store.PruneQuotas(ctx, s.Now()) })
}
