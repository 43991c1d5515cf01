package cron

import (
	"sort"
	"time"
)

// MaxCount is where the counting of an expression's ticks stops, so that a long
// outage costs no more than a short one.
const MaxCount = 10_000

// Policy is how a schedule treats the ticks that are due.
type Policy struct {
	Coalesce bool
	// Grace is how late a tick may be noticed.
	Grace time.Duration
	// Room is how many more runs may be queued.
	Room int
}

// Span is Count ticks in a row, up to and including Last.
type Span struct {
	Last  time.Time
	Count int
}

// Plan sorts every tick that is due, oldest first: those noticed too late, those that run, and those that the queue
// has no room for.
type Plan struct {
	Missed  Span
	Runs    []Span
	Skipped Span
	// Next is the first tick that is not due yet.
	Next time.Time
}

// Due plans the ticks from next up to now.
func (s Schedule) Due(next, now time.Time, policy Policy) (plan Plan) {
	tooLate := now.Add(-policy.Grace - time.Nanosecond)
	if policy.Coalesce {
		var all Span
		switch all, plan.Next = s.span(next, now); {
		case !all.Last.After(tooLate):
			plan.Missed = all
		case policy.Room <= 0:
			plan.Skipped = all
		default:
			plan.Runs = []Span{all}
		}
		return plan
	}
	plan.Missed, next = s.span(next, tooLate)
	for ; !next.After(now) && len(plan.Runs) < policy.Room; next = s.Next(next) {
		plan.Runs = append(plan.Runs, Span{Last: next, Count: 1})
	}
	plan.Skipped, plan.Next = s.span(next, now)
	return plan
}

// span gathers the ticks from first up to a moment, and gives the one after them.
func (s Schedule) span(first, until time.Time) (span Span, next time.Time) {
	if first.After(until) {
		return Span{}, first
	}
	if s.fields == nil {
		steps := int(until.Sub(first) / s.every)
		span = Span{Last: first.Add(time.Duration(steps) * s.every), Count: steps + 1}
		return span, s.Next(span.Last)
	}
	for next = first; !next.After(until) && span.Count < MaxCount; next = s.Next(next) {
		span = Span{Last: next, Count: span.Count + 1}
	}
	if !next.After(until) {
		// The last tick is the first second from which the next one is not due.
		second := func(n int) time.Time { return next.Add(time.Duration(n) * time.Second) }
		span.Last = second(sort.Search(int(until.Sub(next)/time.Second), func(n int) bool { return s.Next(second(n)).After(until) }))
	}
	return span, s.Next(span.Last)
}
