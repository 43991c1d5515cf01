package postgres

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/skill"
)

// Stored is a skill with the manifest of its current version, as compact JSON.
type Stored struct {
	*skill.Skill
	Manifest []byte
	// FilesHash covers the current version's files, and not its name. It is nil unless the skill is a package.
	FilesHash []byte
}

// RowsOf returns the row numbers of the skills with these keys.
func (r Reader) RowsOf(ctx context.Context, keys []string) ([]int64, error) {
	return r.q.SkillIDs(ctx, keys)
}

// RowsAfter pages through the row numbers of all skills.
func (r Reader) RowsAfter(ctx context.Context, after int64, most int32) ([]int64, error) {
	return r.q.SkillIDsAfter(ctx, after, most)
}

// SweepCandidates returns the rows of zombies, of skills with failures on record,
// and of those idle since the given time.
func (r Reader) SweepCandidates(ctx context.Context, idleBefore time.Time) ([]int64, error) {
	return r.q.SweepCandidates(ctx, idleBefore)
}

// TakeDueProbes marks the skills that are due as probed, and returns their keys.
func (s *Store) TakeDueProbes(ctx context.Context, now time.Time, every time.Duration, most int32) ([]string, error) {
	return s.q.TakeDueProbes(ctx, now, every.Seconds(), most)
}

// Known holds, by row, skills that were read earlier from the same database, with no restore in between.
type Known map[int64]*skill.Skill

// Skills returns the skills in these rows.
func (r Reader) Skills(ctx context.Context, ids []int64) ([]Stored, error) {
	return r.SkillsAgain(ctx, ids, nil)
}

// SkillsAgain is Skills, but shares the known releases that have not changed, instead of reading them.
func (r Reader) SkillsAgain(ctx context.Context, ids []int64, known Known) ([]Stored, error) {
	after := int64(math.MaxInt64)
	for _, id := range ids {
		after = min(after, orZero(known[id]).Revision)
	}
	rows, err := r.q.Skills(ctx, ids, after)
	if err != nil {
		return nil, err
	}
	var skills []Stored
	for _, row := range rows {
		if len(skills) == 0 || skills[len(skills)-1].Row != row.Skill.ID {
			read, earlier := skillOf(row.Skill), orZero(known[row.Skill.ID])
			read.Releases, read.Revision = slices.Clone(earlier.Releases), earlier.Revision
			skills = append(skills, Stored{Skill: read})
		}
		if row.Version == nil {
			continue
		}
		last := &skills[len(skills)-1]
		release, err := releaseOf(row)
		if err != nil {
			return nil, fmt.Errorf("stored version of %s: %w", last.ID, err)
		}
		last.Add(release)
		last.Revision = max(last.Revision, *row.Revision)
		if row.Manifest != nil {
			last.Manifest, last.FilesHash = row.Manifest, row.FilesHash
		}
	}
	return skills, r.addSchedules(ctx, skills)
}

// CreateSkill adds a skill with no releases, unless it exists.
func (t *Tx) CreateSkill(ctx context.Context, id skill.ID, kind api.Kind, now time.Time) error {
	return t.q.CreateSkill(ctx, db.CreateSkillParams{
		Key: id.Key(), NamespaceKey: skill.Fold(id.Namespace), Namespace: id.Namespace, Name: id.Name, Kind: string(kind), RenewedAt: now,
	})
}

// LockSkills returns the skills that exist among these, locked for update.
func (t *Tx) LockSkills(ctx context.Context, ids ...skill.ID) ([]Stored, error) {
	return t.lockSkills(ctx, ids, nil)
}

func (t *Tx) lockSkills(ctx context.Context, ids []skill.ID, known Known) ([]Stored, error) {
	// They are read in a second statement, because only that sees what the lock's last holder wrote.
	rows, err := t.q.LockSkills(ctx, each(ids, skill.ID.Key))
	if err != nil {
		return nil, err
	}
	return t.SkillsAgain(ctx, rows, known)
}

// LockSkill is LockSkills for one skill that is known to exist.
func (t *Tx) LockSkill(ctx context.Context, id skill.ID) (*skill.Skill, error) {
	return t.LockSkillAgain(ctx, id, nil)
}

// LockSkillAgain is LockSkill that reads as SkillsAgain does. The caller may change the releases, so known must hold a copy.
func (t *Tx) LockSkillAgain(ctx context.Context, id skill.ID, known Known) (*skill.Skill, error) {
	skills, err := t.lockSkills(ctx, []skill.ID{id}, known)
	if err != nil {
		return nil, err
	}
	if len(skills) == 0 {
		return nil, api.Problemf(api.CodeNotFound, "there is no skill %s", id)
	}
	return skills[0].Skill, nil
}

// SaveSkill stores a locked skill's state and current version, and the changes
// to the given releases.
func (t *Tx) SaveSkill(ctx context.Context, s *skill.Skill, changed ...*skill.Release) error {
	for _, release := range changed {
		if err := t.saveRelease(ctx, s, release); err != nil {
			return err
		}
	}
	params := db.SaveSkillParams{
		ID: s.Row, State: string(s.State), Reason: s.Reason, Successor: s.Successor, Pinned: s.Pinned,
		Purged: s.Purged, Era: int32(s.Era), RenewedAt: s.RenewedAt, Down: s.Down, Plugin: s.Plugin, Claim: string(s.Claim),
		Vanished: s.Vanished, Mirrored: s.Mirrored,
	}
	if rollout := s.Rollout; rollout != nil {
		params.CanaryPercent, params.CanarySince = int32(rollout.Percent), &rollout.Since
		params.CanaryCalls, params.CanaryFailures = rollout.Canary.Calls, rollout.Canary.Failures
		params.ControlCalls, params.ControlFailures = rollout.Control.Calls, rollout.Control.Failures
	}
	if current := s.Current(); current != nil {
		params.CurrentVersion = new(skill.VersionKey(current.Version))
	}
	if mark := s.Mark; mark != nil {
		params.MarkedAt, params.MarkCause = &mark.At, string(mark.Cause)
		params.StateBefore, params.ReasonBefore = string(mark.Before), mark.BeforeReason
	}
	if !s.DeprecatedAt.IsZero() {
		params.DeprecatedAt = &s.DeprecatedAt
	}
	if !s.WarnedOf.IsZero() {
		params.WarnedOf = &s.WarnedOf
	}
	t.changed.add(SkillChanged, s.Key())
	return t.q.SaveSkill(ctx, params)
}

func skillOf(row db.Skill) *skill.Skill {
	s := &skill.Skill{
		ID:     skill.ID{Namespace: row.Namespace, Name: row.Name},
		Row:    row.ID,
		Kind:   api.Kind(row.Kind),
		Purged: row.Purged,
		Down:   row.Down,
		Plugin: row.Plugin,
		Claim:  skill.Claim(row.Claim),
		Source: row.Source, Upstream: row.Upstream, Vanished: row.Vanished, Mirrored: row.Mirrored,
		Life: skill.Life{
			State: api.State(row.State), Reason: row.Reason, Successor: row.Successor, Pinned: row.Pinned,
			RenewedAt: row.RenewedAt, LastUsed: orZero(row.LastUsedAt), Era: int(row.Era), WarnedOf: orZero(row.WarnedOf),
			DeprecatedAt: orZero(row.DeprecatedAt),
		},
	}
	if row.CanarySince != nil {
		s.Rollout = &skill.Rollout{
			Percent: int(row.CanaryPercent), Since: row.CanarySince.UTC(),
			Canary:  skill.Sample{Calls: row.CanaryCalls, Failures: row.CanaryFailures},
			Control: skill.Sample{Calls: row.ControlCalls, Failures: row.ControlFailures},
		}
	}
	if row.MarkedAt != nil {
		s.Mark = &skill.Mark{
			Cause: skill.Cause(row.MarkCause), At: *row.MarkedAt, Before: api.State(row.StateBefore), BeforeReason: row.ReasonBefore,
		}
	}
	return s
}
