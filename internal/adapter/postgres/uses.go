package postgres

import (
	"context"
	"slices"
	"time"

	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// Use is a request that led a caller to a successful call of a skill.
type Use struct {
	// ID is set only by ClaimUses.
	ID, SkillRow    int64
	Caller, Request string
	// Key is the same for every spelling of the request.
	Key string
	At  time.Time
	// Vector is nil until it is computed, and empty if the model refused the text.
	Vector []byte
}

// SaveUses adds uses, refreshes those that are there, and then cuts their skills' uses to the bounds.
// Like every write of uses, it belongs in WriteLearning.
func (t *Tx) SaveUses(ctx context.Context, uses []Use, perSkill, perCaller int) error {
	if len(uses) == 0 {
		return nil
	}
	// One statement cannot write a row twice.
	type identity struct {
		row         int64
		caller, key string
	}
	var params db.SaveUsesParams
	places := map[identity]int{}
	for _, use := range uses {
		id := identity{use.SkillRow, use.Caller, use.Key}
		if i, repeated := places[id]; repeated {
			if use.At.After(params.Ats[i]) {
				params.Ats[i] = use.At
			}
			continue
		}
		places[id] = len(places)
		params.SkillIds, params.Callers = append(params.SkillIds, use.SkillRow), append(params.Callers, use.Caller)
		params.RequestKeys, params.Requests = append(params.RequestKeys, []byte(use.Key)), append(params.Requests, use.Request)
		params.Ats = append(params.Ats, use.At)
	}
	if err := t.q.SaveUses(ctx, params); err != nil {
		return err
	}
	if err := t.q.TrimUses(ctx, params.SkillIds, int64(perCaller), int64(perSkill)); err != nil {
		return err
	}
	return t.usesChanged(ctx, params.SkillIds)
}

func (t *Tx) usesChanged(ctx context.Context, skillRows []int64) error {
	if len(skillRows) == 0 {
		return nil
	}
	keys, err := t.q.KeysOfSkills(ctx, slices.Compact(slices.Sorted(slices.Values(skillRows))))
	if len(keys) > 0 {
		t.changed.add(UsesChanged, keys...)
	}
	return err
}

// Uses returns skills' uses since a time, newest first, with their vectors for a model.
func (r Reader) Uses(ctx context.Context, skillRows []int64, model string, since time.Time) (map[int64][]Use, error) {
	rows, err := r.q.Uses(ctx, model, skillRows, since)
	uses := map[int64][]Use{}
	for _, row := range rows {
		use := Use{SkillRow: row.SkillID, Caller: row.Caller, Request: row.Request, At: row.At, Vector: row.Vector}
		uses[row.SkillID] = append(uses[row.SkillID], use)
	}
	return uses, err
}

// ClaimUses returns some uses that lack a model's vector. No other replica gets them until the lease has passed.
func (t *Tx) ClaimUses(ctx context.Context, skillRows []int64, model string, lease time.Duration, most int32) ([]Use, error) {
	rows, err := t.q.ClaimUses(ctx, db.ClaimUsesParams{Model: model, SkillIds: skillRows, Lease: lease.Seconds(), Most: most})
	return each(rows, func(row db.ClaimUsesRow) Use { return Use{ID: row.ID, SkillRow: row.SkillID, Request: row.Request} }), err
}

// SaveUseVectors stores the vectors of claimed uses. It skips any that have been erased since.
func (t *Tx) SaveUseVectors(ctx context.Context, model string, uses []Use) error {
	ids, vectors := each(uses, func(use Use) int64 { return use.ID }), each(uses, func(use Use) []byte { return orEmpty(use.Vector) })
	if err := t.q.SaveUseVectors(ctx, model, ids, vectors); err != nil {
		return err
	}
	return t.usesChanged(ctx, each(uses, func(use Use) int64 { return use.SkillRow }))
}

// ForgetSkill erases a skill's uses, and what its tasks were found by.
func (t *Tx) ForgetSkill(ctx context.Context, s *skill.Skill) error {
	if err := t.q.ForgetTasksOfSkill(ctx, s.String()); err != nil {
		return err
	}
	if erased, err := t.q.ForgetSkill(ctx, s.Row); err != nil || erased == 0 {
		return err
	}
	return t.usesChanged(ctx, []int64{s.Row})
}

// ForgetCaller erases a caller's uses of every skill, and what its tasks were found by.
func (t *Tx) ForgetCaller(ctx context.Context, caller string) error {
	if err := t.q.ForgetTasksOfCaller(ctx, caller); err != nil {
		return err
	}
	skillRows, err := t.q.ForgetCaller(ctx, caller)
	if err != nil {
		return err
	}
	return t.usesChanged(ctx, skillRows)
}

// PruneUses deletes the uses from before a time.
func (s *Store) PruneUses(ctx context.Context, before time.Time) error {
	return prune(ctx, func(ctx context.Context, before time.Time, most int32) (int64, error) {
		var skillRows []int64
		err := s.WriteLearning(ctx, func(ctx context.Context, tx *Tx) (err error) {
			if skillRows, err = tx.q.PruneUses(ctx, before, most); err != nil {
				return err
			}
			return tx.usesChanged(ctx, skillRows)
		})
		return int64(len(skillRows)), err
	}, before, rowBatch)
}

// WriteLearning is Write for uses and searches. Such writes take turns, so that the bounds hold,
// a search is paired once, and what is erased stays erased.
func (s *Store) WriteLearning(ctx context.Context, work func(context.Context, *Tx) error) error {
	return s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		if err := tx.Lock(ctx, lockLearning); err != nil {
			return err
		}
		return work(ctx, tx)
	})
}
