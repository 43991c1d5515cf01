package postgres

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/skill"
)

// LockSchedules serializes every change to schedules and their runs, which is what
// makes their limits hold across replicas. It is taken after LockGraph.
const LockSchedules Lock = 0x736b696c6c0101

// Schedule is a definition, with every default filled in, and its state.
type Schedule struct {
	api.Schedule
	ID     string
	Paused bool
	// Stopped says why its creator can no longer run it, or is empty.
	Stopped string
	// NextTick is nil while it is paused or stopped.
	NextTick *time.Time
}

// Target returns the skill that a schedule calls.
func (s Schedule) Target() skill.ID {
	wanted, _ := skill.ParseDependency(s.Skill) // checked when it was saved
	return wanted.ID
}

// DecodedContext returns the context as a call needs it. A schedule that was read holds its values still encoded.
func (s Schedule) DecodedContext() (decoded map[string]any, err error) {
	encoded, err := json.Marshal(s.Context)
	if err == nil {
		err = decodeExactly(encoded, &decoded)
	}
	return decoded, err
}

// SaveSchedule adds a schedule, or replaces the one of its name.
func (t *Tx) SaveSchedule(ctx context.Context, s Schedule) error {
	spec, err := json.Marshal(s.Schedule)
	if err != nil {
		return err
	}
	if err := t.logTarget(ctx, s.ID); err != nil {
		return err
	}
	if err := t.ResumeWebhooks(ctx, s.ID); err != nil {
		return err
	}
	t.changed.add(SkillChanged, s.Target().Key())
	return t.q.SaveSchedule(ctx, db.SaveScheduleParams{
		Name: s.Name, ID: s.ID, Spec: spec, NamespaceKey: skill.Fold(s.Target().Namespace), SkillKey: s.Target().Key(),
		MaxInstances: int32(s.MaxInstances), Plugin: pluginKeyOf(s.Plugin),
		Creator: s.Creator, Paused: s.Paused, Stopped: s.Stopped, NextTick: s.NextTick,
	})
}

// AdvanceSchedule records that the ticks before next have been handled.
func (t *Tx) AdvanceSchedule(ctx context.Context, id string, next time.Time) error {
	return t.q.AdvanceSchedule(ctx, id, &next)
}

// DeleteSchedule removes a schedule and its runs.
func (t *Tx) DeleteSchedule(ctx context.Context, id string) error {
	if err := t.logTarget(ctx, id); err != nil {
		return err
	}
	return t.q.DeleteSchedule(ctx, id)
}

// Schedule returns the schedule with a name, or nil.
func (r Reader) Schedule(ctx context.Context, name string) (*Schedule, error) {
	return first(schedulesOf(r.q.ScheduleByName(ctx, name)))
}

// ScheduleOf returns a run's schedule, or nil if it was deleted.
func (r Reader) ScheduleOf(ctx context.Context, run Run) (*Schedule, error) {
	return first(schedulesOf(r.q.ScheduleByID(ctx, run.ScheduleID)))
}

// Schedules returns, by name, a creator's schedules and those that call skills in the given namespaces.
func (r Reader) Schedules(ctx context.Context, creator string, within access.Patterns, after string, most int) ([]Schedule, error) {
	return schedulesOf(r.q.VisibleSchedules(ctx, db.VisibleSchedulesParams{
		After: after, Creator: creator, Within: namespaceRegexp(within), Most: int32(most),
	}))
}

// PluginSchedules returns those of a plugin, whatever its version.
func (r Reader) PluginSchedules(ctx context.Context, plugin string) ([]Schedule, error) {
	return schedulesOf(r.q.PluginSchedules(ctx, pluginKeyOf(plugin)))
}

// UnstoppedSchedules returns those of a creator that are active or paused.
func (r Reader) UnstoppedSchedules(ctx context.Context, creator string) ([]Schedule, error) {
	return schedulesOf(r.q.UnstoppedSchedules(ctx, creator))
}

// DueSchedules returns those with a tick that is due, the most overdue first.
func (r Reader) DueSchedules(ctx context.Context, now time.Time, most int) ([]Schedule, error) {
	return schedulesOf(r.q.DueSchedules(ctx, now, int32(most)))
}

// CountSchedules says how many schedules a token has.
func (r Reader) CountSchedules(ctx context.Context, creator string) (int64, error) {
	return r.q.CountSchedules(ctx, creator)
}

// ScheduleCreators returns the tokens that unstopped schedules depend on.
func (r Reader) ScheduleCreators(ctx context.Context) ([]string, error) {
	return r.q.ScheduleCreators(ctx)
}

// addSchedules fills in the Schedules of the zombies among these skills.
func (r Reader) addSchedules(ctx context.Context, skills []Stored) error {
	zombies := map[string]*skill.Skill{}
	for _, stored := range skills {
		if stored.State == api.StateZombie {
			zombies[stored.Key()] = stored.Skill
		}
	}
	if len(zombies) == 0 {
		return nil
	}
	rows, err := r.q.ActiveSchedulesOf(ctx, slices.Collect(maps.Keys(zombies)))
	for _, row := range rows {
		zombie := zombies[row.SkillKey]
		zombie.Schedules = append(zombie.Schedules, skill.Schedule{Name: row.Name, Creator: row.Creator})
	}
	return err
}

// logTarget has replicas reread the skill that a stored schedule calls, before the schedule changes.
func (t *Tx) logTarget(ctx context.Context, id string) error {
	rows, err := t.q.ScheduleByID(ctx, id)
	for _, row := range rows {
		t.changed.add(SkillChanged, row.SkillKey)
	}
	return err
}

// ScheduleWork says whether there are ticks that are due, runs that may be able to start, and runs to adopt.
type ScheduleWork struct{ Ticks, Queued, Unattended bool }

// ScheduleWork is one cheap query, for polling.
func (r Reader) ScheduleWork(ctx context.Context, now time.Time) (ScheduleWork, error) {
	row, err := r.q.ScheduleWork(ctx, now)
	return ScheduleWork(row), err
}

func pluginKeyOf(plugin string) string {
	id, _, _ := strings.Cut(plugin, "@")
	return skill.Fold(id)
}

func schedulesOf(rows []db.Schedule, err error) ([]Schedule, error) {
	schedules := make([]Schedule, len(rows))
	for i, row := range rows {
		var spec struct {
			api.Schedule
			Context shallowContext `json:"context"`
		}
		if err := json.Unmarshal(row.Spec, &spec); err != nil {
			return nil, err
		}
		spec.Schedule.Context = spec.Context.values()
		schedules[i] = Schedule{Schedule: spec.Schedule, ID: row.ID, Paused: row.Paused, Stopped: row.Stopped, NextTick: row.NextTick}
	}
	return schedules, err
}
