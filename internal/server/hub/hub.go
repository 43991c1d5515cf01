// Package hub wires one replica together. The command and the tests both start their hubs here, so the
// tests cover the real wiring.
package hub

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"time"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/oidc"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/limits"
	"skillshub/internal/search/embedding"
	"skillshub/internal/server/front"
	"skillshub/internal/server/rest"
	"skillshub/internal/service/approval"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/browse"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/discovery"
	"skillshub/internal/service/downloads"
	"skillshub/internal/service/gateway"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/lifecycle"
	"skillshub/internal/service/plugin"
	"skillshub/internal/service/registry"
	"skillshub/internal/service/schedule"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/smoke"
	"skillshub/internal/service/source"
	"skillshub/internal/service/task"
	"skillshub/internal/service/toolset"
	"skillshub/internal/service/usage"
	"skillshub/internal/service/vectors"
	"skillshub/internal/transport"
)

const (
	defaultStaleAfter = 5 * time.Minute
	stopTimeout       = 10 * time.Second
)

// Config is all that a replica needs to know.
type Config struct {
	DatabaseURL string
	// AdminToken may be empty. KeepAdminToken is called with the admin token whenever a new one is stored.
	AdminToken     string
	KeepAdminToken func(secret string) error

	Guard          *outbound.Guard
	RequireAuth    bool
	RateLimit      int
	TrustedProxies []netip.Prefix
	PublicURL      string
	SecretKeys     secrets.Keys
	Gateway        gateway.Settings
	Schedules      schedule.Settings
	Learning       learning.Settings
	// ListenURL is this replica's own address. Skills send callbacks there if there is no PublicURL.
	ListenURL string
	// MetricsElsewhere removes /metrics from the API's port.
	MetricsElsewhere bool
	// SSO and Runner may be nil.
	SSO    *oidc.Directory
	Runner transport.Transport

	// Embedder may be nil. EmbeddingTimeout is how long a query waits for it.
	Embedder         embedding.Embedder
	EmbeddingTimeout time.Duration

	Policy health.Policy
	// SweepInterval is 0 to sweep only on request.
	SweepInterval time.Duration
	// ProbeInterval is 0 for no probes.
	ProbeInterval time.Duration
	// StaleAfter is how long tokens are still accepted while the database is unreachable. The default is five
	// minutes.
	StaleAfter time.Duration

	Logger *slog.Logger
	// Now is the services' clock, which tests replace.
	Now func() time.Time
}

// Hub is one replica. Its API answers probes at once, and other requests after Start.
type Hub struct {
	API *rest.Server

	config     Config
	store      *postgres.Store
	client     *outbound.Client
	transports transport.Set
	jobs       *postgres.Jobs
	// loops run from Start to Close.
	loops []func(context.Context)

	background sync.WaitGroup
	cancel     context.CancelFunc
	stopJobs   func(context.Context) error
}

// Open connects to the database, migrates it and builds the services.
func Open(ctx context.Context, config Config) (*Hub, error) {
	store, err := postgres.Open(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	h := &Hub{config: config, store: store, client: outbound.New(config.Guard), jobs: postgres.NewJobs(), cancel: func() {}}
	set, logger, now := metrics.New(), config.Logger, config.Now

	snapshot := catalog.New(store, now, logger)
	h.loops = append(h.loops, snapshot.Follow)
	reader := &browse.Service{Catalog: snapshot, Store: store, Policy: config.Policy}
	finder := &discovery.Service{Catalog: snapshot, Browse: reader, Metrics: set}
	if config.Embedder != nil {
		vectors := vectors.New(vectors.Options{
			Store: store, Catalog: snapshot, Embedder: config.Embedder, Timeout: config.EmbeddingTimeout, Metrics: set, Logger: logger,
		})
		finder.EmbedQuery = vectors.EmbedQuery
		vectors.AddJobs(h.jobs)
		h.loops = append(h.loops, vectors.Follow)
	}
	learner := learning.New(learning.Options{
		Store: store, Catalog: snapshot, Embedder: config.Embedder, Metrics: set, Logger: logger, Now: now, Settings: config.Learning,
	})
	if learner.LogSearches {
		finder.Searched = learner.Searched
	}
	learner.AddJobs(h.jobs)
	h.loops = append(h.loops, learner.Run)
	secrets := &secrets.Vault{Store: store, Catalog: snapshot, Keys: config.SecretKeys, Now: now}
	transports, memory := newTransports(config, h.client), limits.NewCallMemory()
	h.transports = transports
	tester := &smoke.Tester{Transports: transports, Vault: secrets, Memory: memory, Metrics: set}
	tokens := &auth.Service{
		Store: store, Catalog: snapshot, SSO: config.SSO, Now: now, StaleAfter: cmp.Or(config.StaleAfter, defaultStaleAfter),
		HubURL: strings.TrimSuffix(cmp.Or(config.PublicURL, config.ListenURL), "/"),
	}
	sweeper := &lifecycle.Service{
		Store: store, Catalog: snapshot, Auth: tokens, Smoke: tester, Learning: learner, Policy: config.Policy,
		Metrics: set, Logger: logger, Now: now,
	}
	reader.KeptBy = sweeper.KeptBy
	sweeper.AddJobs(h.jobs, config.SweepInterval)
	sweeper.AddProbes(h.jobs, config.ProbeInterval)

	hooks := hook.New(hook.Options{
		Store: store, Catalog: snapshot, Vault: secrets, Client: h.client, Runner: config.Runner, Metrics: set, Logger: logger, Now: now,
	})
	hooks.AddJobs(h.jobs)
	tasks := &task.Service{Store: store, Auth: tokens, Reading: task.NewReading(), Logger: logger, Now: now}
	approvals := &approval.Service{Store: store, Tasks: tasks, Auth: tokens, Metrics: set, Now: now}
	recorder := &usage.Service{Store: store, Catalog: snapshot, Metrics: set, Logger: logger, Now: now}
	calls := gateway.New(gateway.Options{
		Store: store, Catalog: snapshot, Auth: tokens, Vault: secrets, Transports: transports, Hooks: hooks, Memory: memory,
		Tasks: tasks, Approvals: approvals, Usage: recorder, Learning: learner, Metrics: set, Logger: logger, Now: now, Settings: config.Gateway,
		RetireAt: sweeper.RetireAt,
	})
	calls.AddJobs(h.jobs)
	h.loops = append(h.loops, calls.Run)
	schedules := schedule.New(schedule.Options{
		Store: store, Catalog: snapshot, Auth: tokens, Gateway: calls, Vault: secrets,
		Metrics: set, Logger: logger, Now: now, Settings: config.Schedules,
	})
	h.loops = append(h.loops, schedules.Run)

	packages := downloads.New(downloads.Options{Store: store, Catalog: snapshot, Browse: reader, Usage: recorder, Learning: learner, Now: now})
	packages.AddJobs(h.jobs)

	publisher := &registry.Service{
		Store: store, Catalog: snapshot, Browse: reader, Discovery: finder, Usage: recorder,
		Smoke: tester, Vault: secrets, Intake: registry.NewIntake(), Metrics: set, Logger: logger, Now: now,
	}
	plugins := plugin.New(plugin.Options{
		Store: store, Catalog: snapshot, Registry: publisher, Hooks: hooks, Schedules: schedules, Transports: transports,
		Metrics: set, Now: now,
	})
	plugins.AddJobs(h.jobs)
	hooks.PluginScript = plugins.Script

	sources := source.New(source.Options{
		Store: store, Catalog: snapshot, Registry: publisher, Vault: secrets, Transports: transports, Client: h.client,
		Metrics: set, Logger: logger, Now: now, RequireAuth: config.RequireAuth,
	})
	h.loops = append(h.loops, sources.Run)
	calls.CountDrift = sources.CountDrift

	services := front.Services{
		Vectors: &vectors.Pruner{Store: store, Embedder: config.Embedder, Now: now},
		Auth:    tokens, Catalog: snapshot, Browse: reader, Discovery: finder, Registry: publisher, Lifecycle: sweeper,
		Gateway: calls, Tasks: tasks, Approvals: approvals, Usage: recorder, Learning: learner,
		Hooks: hooks, Schedules: schedules, Plugins: plugins, Sources: sources, Downloads: packages, Vault: secrets,
		Toolsets: toolset.New(toolset.Options{Catalog: snapshot, Registry: publisher, Transports: transports, Now: now}),
	}
	h.API = newServer(config, services, set)
	exportGauges(set, snapshot, store)
	return h, nil
}

// Start loads the snapshot and begins the background work. ctx bounds only the start.
func (h *Hub) Start(ctx context.Context) (err error) {
	if err := h.API.Auth.EnsureAdmin(ctx, h.config.AdminToken, h.config.KeepAdminToken); err != nil {
		return err
	}
	if err := h.API.Catalog.Sync(ctx); err != nil {
		return err
	}
	if unreadable := h.API.Vault.CountUnreadable(); unreadable > 0 {
		h.config.Logger.WarnContext(ctx, "stored secrets cannot be decrypted, so the calls that need them will fail: add their key to "+
			secrets.KeyVariable, "secrets", unreadable)
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	h.cancel = cancel
	for _, loop := range h.loops {
		h.background.Go(func() { loop(running) })
	}
	h.stopJobs, err = h.store.RunJobs(running, h.jobs, h.config.Logger)
	return err
}

// Close stops the background work and disconnects. Drain requests first.
func (h *Hub) Close() {
	h.API.Schedules.Drain()
	if h.stopJobs != nil {
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		if err := h.stopJobs(ctx); err != nil {
			h.config.Logger.Warn("jobs did not stop in time", "error", err)
		}
	}
	h.cancel()
	h.background.Wait()
	h.transports.Close()
	h.client.Close()
	h.store.Close()
}
