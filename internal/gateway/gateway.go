// Package gateway calls skills for agents.
//
// Every call takes one path. It is admitted and routed to a release; its params
// are checked; its request_id is claimed, unless the skill is idempotent; the
// tiers are tried in order; and the outcome is logged and counted in health.
// An idempotent call that needs no task touches no database on the way.
package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"go.opentelemetry.io/otel/trace"

	"skillshub/api"
	"skillshub/internal/access"
	"skillshub/internal/auth"
	"skillshub/internal/catalog"
	"skillshub/internal/manifest"
	"skillshub/internal/metrics"
	"skillshub/internal/postgres"
	"skillshub/internal/skill"
	"skillshub/internal/skillcall"
	"skillshub/internal/vault"
)

// compiledManifests is how many releases are kept ready to check a call.
const compiledManifests = 4096

// Options holds what the gateway works with, and its settings.
type Options struct {
	Store   *postgres.Store
	Catalog *catalog.Catalog
	Auth    *auth.Service
	Vault   *vault.Vault
	Client  *skillcall.Client
	Metrics *metrics.Set
	Logger  *slog.Logger
	Now     func() time.Time
	Settings
}

// Settings are the operator's choices. A zero value takes its default.
type Settings struct {
	// Tracer exports spans. With none, trace context only passes through.
	Tracer trace.Tracer
	// MaxConcurrent is how many calls one endpoint may have from one replica.
	MaxConcurrent int
	// BreakerPause is how long an endpoint that keeps failing is left alone.
	BreakerPause time.Duration
	// Retention is how long calls and ended tasks are kept.
	Retention time.Duration
	LogParams bool
}

// Service is one replica's gateway.
type Service struct {
	Options
	manifests *lru.Cache[string, *manifest.Manifest]
	endpoints *endpoints
	journal   journal
	// holders holds the claims whose calls this replica is making.
	holders sync.Map
}

// New returns a gateway. Run must be running for it to keep its promises.
func New(options Options) *Service {
	manifests, _ := lru.New[string, *manifest.Manifest](compiledManifests) // fails only for a size below 1
	return &Service{Options: options, manifests: manifests, endpoints: newEndpoints(options.MaxConcurrent, options.BreakerPause)}
}

// Run renews claims, polls tasks and writes the call log until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { s.repeat(ctx, renewInterval, s.renewClaims) })
	loops.Go(func() { s.repeat(ctx, flushInterval, s.flush) })
	loops.Go(func() { s.pollTasks(ctx) })
	loops.Wait()
	if err := s.flush(context.WithoutCancel(ctx)); err != nil {
		s.Logger.Warn("the last calls were not logged", "error", err)
	}
}

func (s *Service) repeat(ctx context.Context, interval time.Duration, work func(context.Context) error) {
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		// The catalog already reports a database that is away.
		if err := work(ctx); err != nil && api.CodeOf(err) != api.CodeUnavailable {
			s.Logger.ErrorContext(ctx, "the gateway's background work failed", "error", err)
		}
	}
}

// target is one release, ready to be called.
type target struct {
	*catalog.Entry
	release  *skill.Release
	manifest *manifest.Manifest
}

// route picks the release for a call. Only one that names no version can meet a canary.
func (s *Service) route(ctx context.Context, caller access.Caller, wanted skill.Dependency, user string) (*target, error) {
	entry, release, err := s.Catalog.Select(caller, wanted.ID, wanted.Range)
	if err != nil {
		return nil, err
	}
	switch entry.Kind {
	case api.KindInstructions:
		return nil, api.Problemf(api.CodeNotInvokable, "%s is instructions for an agent to read: install it, or get its SKILL.md", entry.ID)
	case api.KindScript:
		return nil, api.Problemf(api.CodeNotInvokable, "%s is a script, and this hub has no runner: install it, and run it yourself", entry.ID)
	}
	if wanted.Range.String() == "" && entry.Rollout != nil {
		release = entry.Route(user)
	}
	return s.load(ctx, entry, release)
}

func (s *Service) load(ctx context.Context, entry *catalog.Entry, release *skill.Release) (*target, error) {
	compiled, found := s.manifests.Get(release.Digest)
	if !found {
		var err error
		content := postgres.Content{Manifest: entry.Manifest}
		if release != entry.Current {
			if content, err = s.Store.Content(ctx, entry.Skill, release); err != nil {
				return nil, err
			}
		}
		if compiled, err = manifest.Compile(content.Manifest); err != nil {
			return nil, err
		}
		s.manifests.Add(release.Digest, compiled)
	}
	return &target{entry, release, compiled}, nil
}

func (t *target) asTier(tier int) api.ServedBy {
	return api.ServedBy{Skill: t.String(), Version: t.manifest.Version, Tier: tier}
}

// is compares digests: the catalog makes new releases each time it reloads a skill.
func (t *target) is(other *target) bool { return t.release.Digest == other.release.Digest }

func (t *target) acts() bool { return !t.manifest.Idempotent }

func (t *target) timeout() time.Duration { return manifest.Timeout(&t.manifest.Spec) }
