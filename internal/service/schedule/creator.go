package schedule

import (
	"context"
	"fmt"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/service/auth"
)

var scheduler = access.System("scheduler")

// creatorGone reports whether a token has been revoked or has expired. A stop is final, so it first syncs, in case the
// token is only new to this replica.
func (s *Service) creatorGone(ctx context.Context, id string) (bool, error) {
	if auth.FromProvider(id) {
		// A newer replica's SSO file may have a grant that this one lacks, so an unknown grant fails only the run.
		return s.Auth.SSO.Blocks(id), nil
	}
	if s.Auth.Stands(access.Caller{ID: id}) {
		return false, nil
	}
	err := s.Catalog.Sync(ctx)
	return err == nil && !s.Auth.Stands(access.Caller{ID: id}), err
}

// whyStopped returns "" for a schedule that may run. It also reports a stop that has not been stored yet.
func (s *Service) whyStopped(ctx context.Context, stored postgres.Schedule) (string, error) {
	if stored.Stopped != "" {
		return stored.Stopped, nil
	}
	gone, err := s.creatorGone(ctx, stored.Creator)
	if !gone {
		return "", err
	}
	if auth.FromProvider(stored.Creator) {
		return fmt.Sprintf("its creator %q is blocked: have someone else save the schedule, or activate its plugin, again", stored.CreatorName), nil
	}
	cause, fix := "was revoked", "save the schedule again"
	if s.Catalog.TokenByID(stored.Creator) != nil {
		cause = "has expired"
	}
	if stored.Plugin != "" {
		fix = "activate its plugin again"
	}
	return fmt.Sprintf("its creator's token %q %s: %s with another token", stored.CreatorName, cause, fix), nil
}

func (s *Service) refuseStopped(ctx context.Context, stored postgres.Schedule) error {
	why, err := s.whyStopped(ctx, stored)
	if why != "" {
		return api.Problemf(api.CodeConflict, "the schedule is stopped, since %s", why)
	}
	return err
}

// stopOrphans stores the stop of each schedule whose creator's token is gone.
func (s *Service) stopOrphans(ctx context.Context) error {
	creators, err := s.Store.ScheduleCreators(ctx)
	for _, creator := range creators {
		gone, err := s.creatorGone(ctx, creator)
		if gone {
			err = s.write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return s.stopAllOf(ctx, tx, creator) })
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (s *Service) stopAllOf(ctx context.Context, tx *postgres.Tx, creator string) error {
	orphans, err := tx.UnstoppedSchedules(ctx, creator)
	if err != nil {
		return err
	}
	for _, orphan := range orphans {
		why, err := s.whyStopped(ctx, orphan)
		if why != "" {
			err = s.stop(ctx, tx, orphan, why)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) stop(ctx context.Context, tx *postgres.Tx, stored postgres.Schedule, why string) error {
	stored.Stopped, stored.NextTick = why, nil
	s.Logger.WarnContext(ctx, "schedule stopped", "schedule", stored.Name, "reason", why)
	if stored.Notify != nil && stored.Notify.On != api.NotifySuccess {
		// Someone who is notified of failures must learn that there will be no more runs.
		notice := api.RunNotice{Event: api.EventScheduleStopped, Reason: why}
		if err := s.enqueue(ctx, tx, stored, runID(stored.ID, "stopped "+stored.Creator), notice); err != nil {
			return err
		}
	}
	return s.halt(ctx, tx, scheduler, stored, "schedule_stop", "the schedule was stopped")
}
