package lifecycle

import (
	"cmp"
	"context"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
)

// ApplyCalls updates a locked skill from gateway calls, keyed by release digest. A success
// marks the endpoint as up, and too many failures roll a canary back.
func ApplyCalls(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, calls map[string]*health.Tally, now time.Time) (rolledBack bool, err error) {
	current, canary := locked.Current(), locked.Canary()
	if current == nil {
		return false, nil
	}
	recovered := locked.Down && calls[current.Digest] != nil && calls[current.Digest].Successes > 0
	if recovered {
		locked.Down = false
	}
	if canary == nil {
		if recovered {
			err = tx.SaveSkill(ctx, locked)
		}
		return false, err
	}

	rollout := locked.Rollout
	for digest, side := range map[string]*skill.Sample{canary.Digest: &rollout.Canary, current.Digest: &rollout.Control} {
		if tally := calls[digest]; tally != nil {
			side.Calls, side.Failures = side.Calls+tally.Successes+tally.Failures, side.Failures+tally.Failures
		}
	}
	if !rollout.Failed() {
		return false, tx.SaveSkill(ctx, locked)
	}
	actor, evidence := access.System("gateway"), map[string]any{
		"calls": rollout.Canary.Calls, "failures": rollout.Canary.Failures,
		"current_calls": rollout.Control.Calls, "current_failures": rollout.Control.Failures,
	}
	act := postgres.Act{Action: "rollback", Subject: locked.ID, Version: canary.Version.String(), Detail: evidence}
	if err := tx.Audit(ctx, actor, now, act); err != nil {
		return false, err
	}
	ended := locked.EndRollout()
	if err := AnnounceRolloutEnd(ctx, tx, actor, now, locked, canary); err != nil {
		return false, err
	}
	return true, tx.SaveSkill(ctx, locked, ended...)
}

// AnnounceRolloutEnd tells the hooks whether a canary was promoted or taken out.
func AnnounceRolloutEnd(ctx context.Context, tx *postgres.Tx, actor access.Caller, at time.Time, of *skill.Skill, canary *skill.Release) error {
	outcome := cmp.Or(string(canary.Hold), "promoted")
	return hook.Announce(ctx, tx, actor, at, api.EventRolloutEnded, of, canary, map[string]any{"outcome": outcome})
}
