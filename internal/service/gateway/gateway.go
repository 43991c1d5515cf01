// Package gateway calls skills for agents.
//
// Every call takes the same path, however it arrives:
//
//  1. It is checked, and routed to a release.
//  2. Set hooks run, and the params are validated.
//  3. Unless the skill is idempotent, the request_id is claimed: stored, so that a repeat gets the first outcome.
//  4. The tiers (the skill, then its fallbacks) are tried in order, each with its guards, cache and redactions.
//  5. The outcome is logged, and counted in health.
//
// An idempotent call that needs no task or quota does not wait for the database.
package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/limits"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/approval"
	"skillshub/internal/service/auth"
	"skillshub/internal/service/background"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/hook"
	"skillshub/internal/service/learning"
	"skillshub/internal/service/secrets"
	"skillshub/internal/service/task"
	"skillshub/internal/service/usage"
	"skillshub/internal/transport"
)

// Options holds the gateway's dependencies and settings.
type Options struct {
	Store      *postgres.Store
	Catalog    *catalog.Catalog
	Auth       *auth.Service
	Vault      *secrets.Vault
	Transports transport.Set
	Hooks      *hook.Service
	Tasks      *task.Service
	Approvals  *approval.Service
	Usage      *usage.Service
	Learning   *learning.Service
	Memory     *limits.CallMemory
	Metrics    *metrics.Set
	Logger     *slog.Logger
	Now        func() time.Time
	// RetireAt returns when a zombie is due to be retired, or nil.
	RetireAt func(*skill.Skill) *time.Time
	// CountDrift is told of each result of an imported tool that does not fit its schema.
	CountDrift func(skillRow int64, example string)
	Settings
}

// Settings are the operator's choices. A zero value takes its default.
type Settings struct {
	// Tracer exports spans. With none, trace context only passes through.
	Tracer trace.Tracer
	// MaxConcurrent is how many calls one endpoint may have from one replica.
	MaxConcurrent int
	// BreakerPause is how long calls to an endpoint are refused once it keeps failing.
	BreakerPause time.Duration
	// Retention is how long calls and ended tasks are kept.
	Retention time.Duration
	LogParams bool
}

// Service is one replica's gateway.
type Service struct {
	Options
	endpoints *endpoints
	// holders has a key for each claim whose call this replica is making.
	holders sync.Map
	// repeats counts the calls with each request_id on this replica, including the first.
	repeats  limits.KeyedCounter[claimKey]
	resuming *limits.FairBudget
}

// New returns a gateway. Unless Run is running, claims expire, tasks stall and calls are not logged.
func New(options Options) *Service {
	return &Service{
		Options:   options,
		endpoints: newEndpoints(options.MaxConcurrent, options.BreakerPause),
		repeats:   limits.KeyedCounter[claimKey]{Max: 1 + maxRepeats},
		resuming:  limits.NewFairBudget("large parked calls", resumingBytes, resumingBytes/2, resumeWait),
	}
}

// Run renews claims, polls tasks and writes usage until ctx ends.
func (s *Service) Run(ctx context.Context) {
	// An approved call that is under way outlasts ctx. Its claim must not expire, and it must be logged.
	stopUsage := s.Usage.Start(ctx)
	defer stopUsage()
	stopRenewing := background.KeepLease(context.WithoutCancel(ctx), s.Logger, s.renewClaims)
	defer stopRenewing()
	s.Tasks.Run(ctx, s.poll)
}
