// Package hook stores and runs hooks, and sends all of the hub's webhooks. The logic
// of each action is in hookrule; the I/O is here: quotas, the cache, webhooks and scripts.
//
// An observer never runs in a call's path: its delivery is a job. For a registry event or a call that may
// act, that is stored at once. For any other call it waits in the call log's batch, which a crash loses.
package hook

import (
	"context"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/riverqueue/river"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/secrets"
	"skillshub/internal/transport"
)

// Options holds the service's dependencies.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Vault   *secrets.Vault
	Client  *outbound.Client
	// Runner is nil on a hub that has none.
	Runner  transport.Transport
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time
}

// Service manages and runs hooks.
type Service struct {
	Options
	// PluginScript returns a file of a plugin's version, ready to run.
	PluginScript func(ctx context.Context, plugin, entry string) (transport.Target, error)

	cache *cache
	// failedAt holds when each hook's failure was last stored, by its id.
	failedAt *lru.Cache[string, time.Time]
}

// New returns a service with an empty cache.
func New(options Options) *Service {
	failedAt, _ := lru.New[string, time.Time](MaxHooks) // fails only for a size below 1
	return &Service{Options: options, cache: newCache(), failedAt: failedAt}
}

type pruneJob struct{}

func (pruneJob) Kind() string { return "prune_quotas" }

// AddJobs registers the jobs that send deliveries and prune expired quotas.
func (s *Service) AddJobs(jobs *postgres.Jobs) {
	if s.Runner != nil {
		jobs.AddQueue(queueScripts, scriptWorkers)
	}
	river.AddWorker(jobs.Workers, river.WorkFunc(s.deliver))
	river.AddWorker(jobs.Workers, river.WorkFunc(s.deliverNotice))
	postgres.Every(jobs, time.Hour, pruneJob{}, func(ctx context.Context) error { return s.Store.PruneQuotas(ctx, s.Now()) })
}
