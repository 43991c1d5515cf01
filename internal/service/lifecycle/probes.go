package lifecycle

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/format/manifest"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/smoke"
	"skillshub/internal/transport"
)

const (
	probeBatch     = 500
	parallelProbes = 16
)

type probeJob struct{}

func (probeJob) Kind() string { return "probe" }

// AddProbes schedules a probe of each endpoint about once per interval, unless that is 0.
func (s *Service) AddProbes(jobs *postgres.Jobs, interval time.Duration) {
	if interval > 0 {
		tick := min(max(interval/10, time.Second), time.Minute)
		postgres.Every(jobs, tick, probeJob{}, func(ctx context.Context) error { return s.Probe(ctx, interval) })
	}
}

// Probe tests the endpoints that are due. A probe does not count as usage, and never changes a
// skill's state: a dead endpoint only lowers its score.
func (s *Service) Probe(ctx context.Context, interval time.Duration) error {
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	keys, err := s.Store.TakeDueProbes(ctx, s.Now(), interval, probeBatch)
	if err != nil {
		return err
	}
	var probes errgroup.Group
	probes.SetLimit(parallelProbes)
	for _, key := range keys {
		if id, err := skill.ParseID(key); err == nil {
			probes.Go(func() error { return s.probe(ctx, id) })
		}
	}
	return probes.Wait()
}

func (s *Service) probe(ctx context.Context, id skill.ID) error {
	entry := s.Catalog.Entry(id)
	if entry == nil || entry.Current == nil || !entry.Kind.Traits().Remote {
		return nil
	}
	compiled, err := manifest.Compile(entry.Manifest)
	if err != nil {
		return err
	}
	sign, reason, err := s.Smoke.Probe(ctx, entry.Kind, transport.NewTarget(entry.Current, compiled, nil))
	if err != nil || sign == smoke.Unknown {
		return err
	}
	// One listing speaks for all the tools of a source.
	probed := []*catalog.Entry{entry}
	if entry.Kind.Traits().Imported {
		probed = s.Catalog.EntriesIn(entry.Namespace)
	}
	for _, other := range probed {
		if other.Source == entry.Source && other.Down != (sign == smoke.Dead) {
			if err := s.markDown(ctx, other.ID, entry.Current.Endpoint, sign == smoke.Dead, reason); err != nil {
				return err
			}
		}
	}
	return nil
}

// markDown records a probe's finding, unless the skill has moved to another endpoint.
func (s *Service) markDown(ctx context.Context, id skill.ID, endpoint string, down bool, reason string) error {
	return s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		locked, err := tx.LockSkill(ctx, id)
		if err != nil || locked.Current() == nil || locked.Current().Endpoint != endpoint {
			return err
		}
		locked.Down = down
		detail := map[string]any{"down": locked.Down, "reason": reason}
		act := postgres.Act{Action: "probe", Subject: locked.ID, Version: locked.Current().Version.String(), Detail: detail}
		if err := tx.Audit(ctx, access.System("prober"), s.Now(), act); err != nil {
			return err
		}
		return tx.SaveSkill(ctx, locked)
	})
}
