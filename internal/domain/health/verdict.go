package health

import (
	"fmt"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

const warningLead = 7 * 24 * time.Hour

// Policy holds the sweeper's durations.
type Policy struct {
	// ZombieAfter is how long a skill may go unused.
	ZombieAfter time.Duration
	// Grace is how long a zombie has before it is retired.
	Grace time.Duration
}

// Verdict is a change of state that is due.
type Verdict struct {
	To     api.State
	Reason string
	// Cause is set when To is zombie.
	Cause skill.Cause
}

// Due returns the change that is due, or nil. It moves one state at a time, and the
// grace period starts when a skill becomes a zombie, so a hub that was off for a
// year retires nothing on its first sweep.
func (p Policy) Due(e Evidence, now time.Time) *Verdict {
	switch {
	case e.Pinned || e.State == api.StateRetired:
		return nil
	case e.State == api.StateZombie:
		if revival := Revival(e); revival != nil {
			return revival
		}
	default:
		if counts, failing := e.failing(); failing {
			reason := fmt.Sprintf("failing: %d of %d calls failed on its last %d days with calls", counts.Failures, counts.Calls(), failingDays)
			return &Verdict{To: api.StateZombie, Reason: reason, Cause: skill.Failing}
		}
	}
	if next, due := p.next(e); !now.Before(due) {
		return next
	}
	return nil
}

// Warning returns the change that will soon be due, unless the owner has been
// told of it.
func (p Policy) Warning(e Evidence, now time.Time) (*Verdict, time.Time) {
	if e.Pinned || e.State == api.StateRetired {
		return nil, time.Time{}
	}
	next, due := p.next(e)
	period := p.ZombieAfter
	if e.State == api.StateZombie {
		period = p.Grace
	}
	// Postgres keeps microseconds.
	due = due.Truncate(time.Microsecond)
	if next.To.Live() || e.WarnedOf.Equal(due) || !now.Before(due) || now.Before(due.Add(-lead(period))) {
		return nil, time.Time{}
	}
	return next, due
}

// IdleBefore returns a cutoff: a skill last used before it is due a warning or a change of state.
func (p Policy) IdleBefore(now time.Time) time.Time {
	return now.Add(lead(p.ZombieAfter) - p.ZombieAfter)
}

// RetireAt returns when a zombie's grace ends, or nil for a pinned one or any other skill.
func (p Policy) RetireAt(life skill.Life) *time.Time {
	if life.Mark == nil || life.Pinned {
		return nil
	}
	return new(life.Mark.At.Add(p.Grace).UTC())
}

// lead is how early an owner is warned: a week, or less if the period is so short
// that a warning would be due after every use.
func lead(period time.Duration) time.Duration { return min(warningLead, period/2) }

// next returns the change that time alone will bring.
func (p Policy) next(e Evidence) (*Verdict, time.Time) {
	if e.State == api.StateZombie {
		if e.lastCallWorked() {
			return &Verdict{To: e.Mark.Before, Reason: "revived at the end of its grace: its last call worked"}, *p.RetireAt(e.Life)
		}
		if e.mostlyWorked() {
			return &Verdict{To: e.Mark.Before, Reason: "revived at the end of its grace: most of its latest calls worked"}, *p.RetireAt(e.Life)
		}
		reason := fmt.Sprintf("a zombie for %s; %s", api.Duration(p.Grace), e.Reason)
		return &Verdict{To: api.StateRetired, Reason: reason}, *p.RetireAt(e.Life)
	}
	since, what := e.RenewedAt, "no use"
	if e.lastWorked.After(since) {
		since = e.lastWorked
	}
	if e.LastUsed.After(since) {
		what = "no call has worked"
	}
	reason := fmt.Sprintf("idle: %s for %s, since %s", what, api.Duration(p.ZombieAfter), since.UTC().Format(time.RFC3339))
	return &Verdict{To: api.StateZombie, Reason: reason, Cause: skill.Idle}, since.Add(p.ZombieAfter)
}

// Revival returns the change that revives a zombie at once, if its calls since it became one are good enough, or nil.
func Revival(e Evidence) *Verdict {
	if e.Mark == nil {
		return nil
	}
	if e.Mark.Cause == skill.Idle && slices.ContainsFunc(e.current, func(t Tally) bool { return t.Successes > 0 }) {
		return &Verdict{To: e.Mark.Before, Reason: "revived by a successful use"}
	}
	if good, of, ok := e.recovered(); ok {
		return &Verdict{To: e.Mark.Before, Reason: fmt.Sprintf("revived: %d of its last %d calls worked", good, of)}
	}
	return nil
}
