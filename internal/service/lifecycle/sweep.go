package lifecycle

import (
	"context"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/metrics"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/hookrule"
	"skillshub/internal/domain/skill"
	"skillshub/internal/service/catalog"
	"skillshub/internal/service/hook"
)

const sweepBatch = 200

var sweeper = access.System("sweeper")

// Sweep runs the sweeper now over the caller's namespaces, or says what it would do.
func (s *Service) Sweep(ctx context.Context, caller access.Caller, request api.SweepRequest) (api.Sweep, error) {
	if err := caller.Require(api.ScopeAdmin); err != nil {
		return api.Sweep{}, err
	}
	if !request.DryRun {
		if request.AsOf != nil {
			return api.Sweep{}, api.Refuse(api.CodeInvalidRequest, api.Faultf("/as_of", "needs_dry_run", `as_of only previews: add "dry_run": true`))
		}
		return s.sweep(ctx, caller)
	}
	asOf := s.Now()
	if request.AsOf != nil {
		asOf = *request.AsOf
	}
	sweep := api.Sweep{Changes: []api.Transition{}}
	err := s.eachDue(ctx, caller, asOf, func(due []finding) error {
		for _, found := range due {
			if found.warnOf.IsZero() {
				sweep.Changes = append(sweep.Changes, found.transition())
			}
		}
		return nil
	})
	return sweep, err
}

// sweep finds what is due without locks, and judges only that again under them.
// Two sweeps at once therefore change each skill once.
func (s *Service) sweep(ctx context.Context, within access.Caller) (api.Sweep, error) {
	sweep, now := api.Sweep{Changes: []api.Transition{}}, s.Now()
	err := s.eachDue(ctx, within, now, func(due []finding) error {
		ids := make([]skill.ID, len(due))
		for i, found := range due {
			ids[i] = found.skill.ID
		}
		var changes []api.Transition
		err := s.Catalog.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			locked, err := tx.LockSkills(ctx, ids...)
			if err == nil {
				changes, err = s.settle(ctx, tx, locked, now)
			}
			return err
		})
		if err == nil {
			sweep.Changes = append(sweep.Changes, changes...)
			s.report(ctx, changes)
		}
		return err
	})
	s.Metrics.Sweeps.WithLabelValues(metrics.Outcome(err)).Inc()
	return sweep, err
}

func (s *Service) report(ctx context.Context, changes []api.Transition) {
	for _, change := range changes {
		s.Metrics.SweepChanges.WithLabelValues(string(change.From), string(change.To)).Inc()
		s.Logger.InfoContext(ctx, "skill changed state", "skill", change.Skill, "from", change.From, "to", change.To, "reason", change.Reason)
	}
}

// finding is a change that is due or, if warnOf is set, a warning that is.
type finding struct {
	skill *skill.Skill
	*health.Verdict
	warnOf time.Time
}

func (f finding) transition() api.Transition {
	return api.Transition{Skill: f.skill.String(), From: f.skill.State, To: f.To, Reason: f.Reason}
}

func (s *Service) eachDue(ctx context.Context, within access.Caller, now time.Time, handle func([]finding) error) error {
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
		due, err := s.judge(ctx, s.Store.Reader, skills, now)
		if err == nil && len(due) > 0 {
			err = handle(due)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) judge(ctx context.Context, db postgres.Reader, skills []postgres.Stored, now time.Time) (due []finding, err error) {
	rows := make([]int64, len(skills))
	for i, stored := range skills {
		rows[i] = stored.Row
	}
	tallies, err := db.Tallies(ctx, rows, time.Time{})
	if err != nil {
		return nil, err
	}
	for _, stored := range skills {
		evidence := health.Gather(stored.Life, tallies[stored.Row])
		found := finding{skill: stored.Skill, Verdict: s.Policy.Judge(evidence, now)}
		if found.Verdict == nil {
			found.Verdict, found.warnOf = s.Policy.Warning(evidence, now)
		}
		if found.Verdict == nil {
			continue
		}
		if found.To == api.StateRetired {
			if scheduled, err := db.IsScheduled(ctx, stored.ID); err != nil {
				return nil, err
			} else if scheduled || s.stillNeeded(stored.Skill) {
				continue
			}
		}
		due = append(due, found)
	}
	return due, nil
}

// stillNeeded heeds bindings, hooks, and the namespace's own and trusted skills: a stranger must
// not be able to keep a dead skill listed.
func (s *Service) stillNeeded(zombie *skill.Skill) bool {
	if zombie.Claim == skill.Provided {
		return true
	}
	for _, bound := range s.Catalog.Settings().Bindings {
		if bound.ID.Key() == zombie.Key() {
			return true
		}
	}
	if slices.ContainsFunc(s.Catalog.Hooks().Stored, func(h *hookrule.Hook) bool { return h.Runs(zombie.ID) }) {
		return true
	}
	namespace := s.Catalog.Namespace(zombie.Namespace)
	return namespace != nil && slices.ContainsFunc(s.Catalog.Referrers(zombie.ID), func(user *catalog.Entry) bool {
		return user.State.Live() && access.Trusted(namespace).Match(user.Namespace)
	})
}

// settle applies whatever is due to skills that are locked.
func (s *Service) settle(ctx context.Context, tx *postgres.Tx, locked []postgres.Stored, now time.Time) (changes []api.Transition, err error) {
	due, err := s.judge(ctx, tx.Reader, locked, now)
	if err != nil {
		return nil, err
	}
	for _, found := range due {
		change := found.transition()
		if found.warnOf.IsZero() {
			changes = append(changes, change)
			err = apply(ctx, tx, found.skill, found.Verdict, now)
		} else {
			found.skill.WarnedOf = found.warnOf
			warning := api.Notice{Event: api.EventStateWarning, Transition: change, At: found.warnOf.UTC()}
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
		locked.Condemn(verdict.Cause, verdict.Reason, now)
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
