package health

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

const (
	// failingDays and minCalls are the evidence that the failure rule needs.
	failingDays = 3
	minCalls    = 20

	warningLead = 7 * 24 * time.Hour
)

// Policy holds the sweeper's durations.
type Policy struct {
	// ZombieAfter is how long a skill may go unused.
	ZombieAfter time.Duration
	// Grace is how long a zombie has before it is retired.
	Grace time.Duration
}

// Evidence is what the sweeper knows of one skill.
type Evidence struct {
	skill.Life
	// Tallies holds the calls of the skill's current era.
	Tallies []Tally
}

// NewEvidence keeps only the tallies of the skill's current era.
func NewEvidence(life skill.Life, tallies []Tally) Evidence {
	return Evidence{life, slices.DeleteFunc(slices.Clone(tallies), func(t Tally) bool { return t.Era != life.Era })}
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
		if counts, failing := failing(e.Tallies); failing {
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
	if e.WarnedOf.Equal(due) || !now.Before(due) || now.Before(due.Add(-lead(period))) {
		return nil, time.Time{}
	}
	return next, due
}

// IdleBefore returns a cutoff: a skill last used before it is due a warning or a change of state.
func (p Policy) IdleBefore(now time.Time) time.Time {
	return now.Add(lead(p.ZombieAfter) - p.ZombieAfter)
}

// RetireAt returns when a zombie will be retired, or nil for a pinned one or any other skill.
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
		reason := fmt.Sprintf("a zombie for %s; %s", api.Duration(p.Grace), e.Reason)
		return &Verdict{To: api.StateRetired, Reason: reason}, *p.RetireAt(e.Life)
	}
	since := e.RenewedAt
	if e.LastUsed.After(since) {
		since = e.LastUsed
	}
	reason := fmt.Sprintf("idle: no use for %s, since %s", api.Duration(p.ZombieAfter), since.UTC().Format(time.RFC3339))
	return &Verdict{To: api.StateZombie, Reason: reason, Cause: skill.Idle}, since.Add(p.ZombieAfter)
}

// Revival returns the change that revives a zombie, if its calls since it became one are good enough, or nil.
func Revival(e Evidence) *Verdict {
	var since Counts
	for _, tally := range e.Tallies {
		since = since.plus(tally.Counts)
	}
	switch {
	case e.Mark == nil:
		return nil
	case e.Mark.Cause == skill.Idle && since.Successes > 0:
		return &Verdict{To: e.Mark.Before, Reason: "revived by a successful use"}
	case e.Mark.Cause == skill.Failing && since.Calls() >= minCalls && 2*since.Failures < since.Calls():
		return &Verdict{To: e.Mark.Before, Reason: fmt.Sprintf("revived: only %d of %d later calls failed", since.Failures, since.Calls())}
	}
	return nil
}

// failing applies the failure rule, and returns the calls that it counted.
func failing(tallies []Tally) (Counts, bool) {
	byDay := map[int64]Counts{}
	for _, tally := range tallies {
		if tally.Calls() > 0 {
			byDay[tally.Day.Unix()] = byDay[tally.Day.Unix()].plus(tally.Counts)
		}
	}
	days := slices.Sorted(maps.Keys(byDay))
	if len(days) < failingDays {
		return Counts{}, false
	}
	days = days[len(days)-failingDays:]

	var total Counts
	for _, day := range days {
		if !byDay[day].mostlyFailed() {
			return Counts{}, false
		}
		total = total.plus(byDay[day])
	}

	// No single outside caller may decide it: most calls must have failed even without that caller's.
	outsiders := map[string]Counts{}
	for _, tally := range tallies {
		if tally.Outside && tally.Day.Unix() >= days[0] {
			outsiders[tally.Caller] = outsiders[tally.Caller].plus(tally.Counts)
		}
	}
	for _, own := range outsiders {
		if 2*(total.Failures-own.Failures) <= total.Calls()-own.Calls() {
			return Counts{}, false
		}
	}
	return total, total.Calls() >= minCalls
}
