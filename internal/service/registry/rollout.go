package registry

import (
	"context"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/lifecycle"
)

const fullRollout = 100

// SetRollout gives a version a share of the calls, or at 100 makes it current.
func (s *Service) SetRollout(ctx context.Context, caller access.Caller, id skill.ID, change api.RolloutChange) (api.Skill, error) {
	if _, err := s.findOwned(ctx, caller, api.ScopePublish, id); err != nil {
		return api.Skill{}, err
	}
	var faults []api.Fault
	if _, err := skill.ParseVersion(change.Version); err != nil {
		faults = append(faults, api.Faultf("/version", "invalid_version", "%v", err))
	}
	if change.Percent < 1 || change.Percent > fullRollout {
		faults = append(faults, api.Faultf("/percent", "out_of_range", "percent is %d: give 1 to 100, or DELETE the rollout to abort it", change.Percent))
	}
	if err := api.Refuse(api.CodeInvalidRequest, faults...); err != nil {
		return api.Skill{}, err
	}
	_, known, err := s.Catalog.FindRelease(caller, id, change.Version)
	if err != nil {
		return api.Skill{}, err
	}
	return s.changeRollout(ctx, caller, id, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) ([]*skill.Release, error) {
		release := locked.Release(known.Version)
		if release.Hold == skill.RolledBack {
			if err := checkStillCompatible(ctx, tx.Reader, locked, release); err != nil {
				return nil, err
			}
		}
		changed, err := s.rollOut(locked, release, change.Percent)
		if err != nil {
			return nil, err
		}
		return changed, tx.Audit(ctx, caller, s.Now(), postgres.Act{
			Action: "rollout", Subject: locked.ID, Version: release.Version.String(), Detail: map[string]any{"percent": change.Percent},
		})
	})
}

// AbortRollout rolls the canary back.
func (s *Service) AbortRollout(ctx context.Context, caller access.Caller, id skill.ID) (api.Skill, error) {
	if _, err := s.findOwned(ctx, caller, api.ScopePublish, id); err != nil {
		return api.Skill{}, err
	}
	return s.changeRollout(ctx, caller, id, func(_ context.Context, _ *postgres.Tx, locked *skill.Skill) ([]*skill.Release, error) {
		if locked.Canary() == nil {
			return nil, api.Problemf(api.CodeNotFound, "%s has no rollout under way: the audit log tells how the last one ended", locked.ID)
		}
		return locked.EndRollout(), nil
	})
}

// rolloutChange changes a locked skill's rollout, and returns the releases that it changed.
type rolloutChange func(context.Context, *postgres.Tx, *skill.Skill) ([]*skill.Release, error)

func (s *Service) changeRollout(ctx context.Context, caller access.Caller, id skill.ID, change rolloutChange) (api.Skill, error) {
	if _, err := s.Catalog.FindInService(caller, id); err != nil {
		return api.Skill{}, err
	}
	err := s.edit(ctx, id, func(ctx context.Context, tx *postgres.Tx, locked *skill.Skill) error {
		if locked.Claim != "" {
			return ownedByPlugin(locked)
		}
		if locked.Source != "" {
			return ownedBySource(locked)
		}
		before := servingOf(locked)
		changed, err := change(ctx, tx, locked)
		if err != nil {
			return err
		}
		return s.saveReleases(ctx, tx, caller, locked, before, changed...)
	})
	if err != nil {
		return api.Skill{}, err
	}
	return s.Browse.Describe(caller, s.Catalog.Entry(id)), nil
}

// serving holds the releases that get the calls which name no version.
type serving struct{ current, canary *skill.Release }

func servingOf(locked *skill.Skill) serving { return serving{locked.Current(), locked.Canary()} }

// saveReleases saves a skill whose releases have changed. If the change ended a rollout,
// by aborting, yanking, overtaking or replacing the canary, it audits and announces that.
func (s *Service) saveReleases(ctx context.Context, tx *postgres.Tx, caller access.Caller, locked *skill.Skill, before serving, changed ...*skill.Release) error {
	changed = append(changed, locked.Reconcile(before.current)...)
	if ended := before.canary; ended != nil && ended.Hold == skill.RolledBack {
		act := postgres.Act{Action: "rollback", Subject: locked.ID, Version: ended.Version.String()}
		if err := tx.Audit(ctx, caller, s.Now(), act); err != nil {
			return err
		}
	}
	if ended := before.canary; ended != nil && ended.Hold != skill.AsCanary {
		if err := lifecycle.AnnounceRolloutEnd(ctx, tx, caller, s.Now(), locked, ended); err != nil {
			return err
		}
	}
	return tx.SaveSkill(ctx, locked, changed...)
}

// rollOut gives a release its share of the calls. After an error target may be half changed, and must be dropped.
func (s *Service) rollOut(target *skill.Skill, release *skill.Release, percent int) (changed []*skill.Release, err error) {
	if release.Yanked {
		return nil, api.Problemf(api.CodeConflict, "%s is yanked: DELETE its /yank first", release.Version)
	}
	if release.Hold == skill.Held {
		return nil, api.Problemf(api.CodeConflict, "%s is held: have an admin release it first", release.Version)
	}
	if target.Kind.Traits().TextOnly && percent < fullRollout {
		return nil, api.Problemf(api.CodeConflict, "instructions get no calls to share with a canary: publish a pre-release instead")
	}
	if percent == fullRollout {
		if changed = target.Graduate(release); target.Current() != release {
			return nil, api.Problemf(api.CodeConflict, "%s cannot displace %s, which is higher or stable: publish a higher stable version", release.Version, target.Current().Version)
		}
		return changed, nil
	}
	if changed = target.StartRollout(release, percent, s.Now()); target.Canary() != release {
		return nil, api.Problemf(api.CodeConflict, "a canary needs a lower version that stays current, and %s has none: publish or promote it without a canary", release.Version)
	}
	return changed, nil
}
