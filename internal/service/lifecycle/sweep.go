package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/hook"
)

const sweepBatch = 200

var sweeper = access.System("sweeper")

// Sweep runs the sweeper now over the caller's namespaces, or previews it.
func (s *Service) Sweep(ctx context.Context, caller access.Caller, request api.SweepRequest) (api.Sweep, error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Sweep{}, err
	}
	if !request.DryRun {
		if request.AsOf != nil {
			return api.Sweep{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/as_of", "needs_dry_run", `as_of only previews: add "dry_run": true`))
		}
		return s.sweepOnRequest(ctx, caller)
	}
	asOf := s.Now()
	if request.AsOf != nil {
		asOf = *request.AsOf
	}
	sweep := api.Sweep{Changes: []api.Transition{}}
	err := s.forEachDueBatch(ctx, caller, asOf, func(due []dueChange) error {
		for _, found := range due {
			if found.warnAbout.IsZero() {
				sweep.Changes = append(sweep.Changes, found.transition())
			}
		}
		return nil
	})
	return sweep, err
}

// sweepOnRequest records who asked, even if the sweep stopped partway. The changes themselves are the sweeper's.
func (s *Service) sweepOnRequest(ctx context.Context, caller access.Caller) (api.Sweep, error) {
	sweep, err := s.sweep(ctx, caller)
	if err != nil && len(sweep.Changes) == 0 {
		return sweep, err
	}
	act := postgres.Act{Action: "sweep", Detail: map[string]any{"namespaces": caller.Namespaces, "changes": len(sweep.Changes)}}
	return sweep, cmp.Or(err, s.Store.Write(context.WithoutCancel(ctx), func(ctx context.Context, tx *postgres.Tx) error {
		return tx.Audit(ctx, caller, s.Now(), act)
	}))
}

// sweep finds what is due without locks, then locks those skills and checks them again.
// Two concurrent sweeps therefore change each skill once.
func (s *Service) sweep(ctx context.Context, within access.Caller) (api.Sweep, error) {
	sweep, now := api.Sweep{Changes: []api.Transition{}}, s.Now()
	err := s.forEachDueBatch(ctx, within, now, func(due []dueChange) error {
		ids := make([]skill.ID, len(due))
		for i, found := range due {
			ids[i] = found.skill.ID
		}
		var changes []api.Transition
		err := s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			locked, err := tx.LockSkills(ctx, ids...)
			if err == nil {
				changes, err = s.applyDue(ctx, tx, locked, now)
			}
			return err
		})
		if err == nil {
			sweep.Changes = append(sweep.Changes, changes...)
			s.logChanges(ctx, changes)
		}
		return err
	})
	s.Metrics.Sweeps.WithLabelValues(metrics.Outcome(err)).Inc()
	return sweep, err
}

func (s *Service) logChanges(ctx context.Context, changes []api.Transition) {
	for _, change := range changes {
		s.Metrics.SweepChanges.WithLabelValues(string(change.From), string(change.To)).Inc()
		s.Logger.InfoContext(ctx, "skill changed state", "skill", change.Skill, "from", change.From, "to", change.To, "reason", change.Reason)
	}
}

// dueChange is a change of state to apply or, if warnAbout is set, a warning that it will happen at that time.
type dueChange struct {
	skill *skill.Skill
	*health.Verdict
	warnAbout time.Time
}

func (f dueChange) transition() api.Transition {
	return api.Transition{Skill: f.skill.String(), From: f.skill.State, To: f.To, Reason: f.Reason}
}

func (s *Service) forEachDueBatch(ctx context.Context, within access.Caller, now time.Time, handle func([]dueChange) error) error {
	if err := s.Catalog.Sync(ctx); err != nil {
		return err
	}
	candidates, err := s.Store.SweepCandidates(ctx, s.Policy.IdleBefore(now))
	if err != nil {
		return err
	}
	for rows := range slices.Chunk(candidates, sweepBatch) {
		skills, err := s.Store.Skills(ctx, rows)
		if err != nil {
			return err
		}
		skills = slices.DeleteFunc(skills, func(stored postgres.Stored) bool { return !within.Namespaces.Match(stored.Namespace) })
		due, err := s.findDue(ctx, s.Store.Reader, skills, now)
		if err == nil && len(due) > 0 {
			err = handle(due)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) findDue(ctx context.Context, db postgres.Reader, skills []postgres.Stored, now time.Time) (due []dueChange, err error) {
	rows := make([]int64, len(skills))
	for i, stored := range skills {
		rows[i] = stored.Row
	}
	tallies, err := db.Tallies(ctx, rows, time.Time{})
	if err != nil {
		return nil, err
	}
	for _, stored := range skills {
		evidence := health.NewEvidence(stored.Life, tallies[stored.Row])
		found := dueChange{skill: stored.Skill, Verdict: s.Policy.Due(evidence, now)}
		if found.Verdict == nil {
			found.Verdict, found.warnAbout = s.Policy.Warning(evidence, now)
		}
		if found.Verdict == nil || found.To == api.StateRetired && s.isKept(stored.Skill, map[int64]bool{}) {
			continue
		}
		due = append(due, found)
	}
	return due, nil
}

// applyDue applies the changes and sends the warnings that are due for locked skills.
func (s *Service) applyDue(ctx context.Context, tx *postgres.Tx, locked []postgres.Stored, now time.Time) ([]api.Transition, error) {
	var changes []api.Transition
	due, err := s.findDue(ctx, tx.Reader, locked, now)
	if err != nil {
		return nil, err
	}
	for _, found := range due {
		change := found.transition()
		if found.warnAbout.IsZero() {
			changes = append(changes, change)
			err = apply(ctx, tx, found.skill, found.Verdict, now)
		} else {
			found.skill.WarnedOf = found.warnAbout
			warning := api.Notice{Event: api.EventStateWarning, Transition: change, At: found.warnAbout.UTC()}
			if err = hook.NotifyOwner(ctx, tx, found.skill.Namespace, warning); err == nil {
				err = tx.SaveSkill(ctx, found.skill)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func apply(ctx context.Context, tx *postgres.Tx, locked *skill.Skill, verdict *health.Verdict, now time.Time) error {
	from := locked.State
	switch {
	case verdict.To == api.StateZombie:
		locked.MarkZombie(verdict.Cause, verdict.Reason, now)
	case verdict.To.Live():
		locked.Revive()
	default:
		locked.Enter(verdict.To, verdict.Reason)
	}
	if err := Announce(ctx, tx, sweeper, now, locked, from, verdict.Reason); err != nil {
		return err
	}
	return tx.SaveSkill(ctx, locked)
}

// Announce audits a skill's change of state, and queues the notices to its owner and to hooks.
func Announce(ctx context.Context, tx *postgres.Tx, actor access.Caller, at time.Time, changed *skill.Skill, from api.State, reason string) error {
	detail := map[string]any{"from": from, "to": changed.State, "reason": reason}
	if changed.Successor != "" {
		detail["successor"] = changed.Successor
	}
	if err := tx.Audit(ctx, actor, at, postgres.Act{Action: "state_change", Subject: changed.ID, Detail: detail}); err != nil {
		return err
	}
	if err := hook.Announce(ctx, tx, actor, at, api.EventStateChanged, changed, changed.Current(), detail); err != nil {
		return err
	}
	return hook.NotifyOwner(ctx, tx, changed.Namespace, api.Notice{
		Event: api.EventStateChanged, At: at.UTC(),
		Transition: api.Transition{Skill: changed.String(), From: from, To: changed.State, Reason: reason},
	})
}
