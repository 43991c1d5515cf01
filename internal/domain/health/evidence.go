package health

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"skillshub/internal/domain/skill"
)

const (
	// failingDays and minCalls are the evidence that the failure rule needs.
	failingDays = 3
	minCalls    = 20
)

// Evidence is what the sweeper knows of one skill.
type Evidence struct {
	skill.Life
	// all holds the tallies that are believed, oldest first, and current those of the current era.
	all, current []Tally
	// lastWorked is when the skill last answered a call, or zero.
	lastWorked time.Time
}

// NewEvidence takes all of a skill's tallies, in any order.
func NewEvidence(life skill.Life, tallies []Tally) Evidence {
	e := Evidence{Life: life, all: withoutLoudestOutsider(tallies), lastWorked: lastWorked(life, tallies)}
	slices.SortFunc(e.all, compareAge)
	e.current = slices.DeleteFunc(slices.Clone(e.all), func(t Tally) bool { return t.Era != life.Era })
	return e
}

// withoutLoudestOutsider leaves out, for each day, the failures of the outsider who reported the most.
// However many failures one outsider makes up, no more are believed than the others reported.
func withoutLoudestOutsider(tallies []Tally) []Tally {
	type period struct {
		day int64
		era int
	}
	believed, loudest := slices.Clone(tallies), map[period]*Tally{}
	for i, tally := range believed {
		key := period{tally.Day.Unix(), tally.Era}
		if tally.Outside && (loudest[key] == nil || tally.Failures > loudest[key].Failures) {
			loudest[key] = &believed[i]
		}
	}
	for _, tally := range loudest {
		tally.Failures, tally.Latest = 0, strings.ReplaceAll(tally.Latest, failed, "")
	}
	return slices.DeleteFunc(believed, func(t Tally) bool { return t.Calls() == 0 })
}

// compareAge orders tallies by their last call. If that cannot be told, the skill has the benefit of the doubt.
func compareAge(a, b Tally) int {
	endsWell := func(t Tally) int {
		if strings.HasSuffix(t.latest(), worked) {
			return 1
		}
		return 0
	}
	return cmp.Or(a.Day.Compare(b.Day), cmp.Compare(a.Era, b.Era), a.At.Compare(b.At), cmp.Compare(endsWell(a), endsWell(b)))
}

// lastWorked is LastUsed, unless that may be the time of a failed call.
func lastWorked(life skill.Life, tallies []Tally) (last time.Time) {
	if !slices.ContainsFunc(tallies, func(t Tally) bool { return t.Failures > 0 }) {
		return life.LastUsed
	}
	for _, tally := range tallies {
		if at := cmp.Or(tally.At, tally.Day.AddDate(0, 0, 1)); tally.Failures < tally.Calls() && at.After(last) {
			last = at
		}
	}
	return slices.MinFunc([]time.Time{last, life.LastUsed}, time.Time.Compare)
}

// latestCalls is Tally.Latest over tallies that are in order.
func latestCalls(tallies []Tally) (latest string) {
	for _, tally := range tallies {
		latest = keepLatest(latest + tally.latest())
	}
	return latest
}

// recovered reports whether enough of the latest calls worked to make a majority of a full LatestCalls, and how many did.
func (e Evidence) recovered() (good, of int, ok bool) {
	latest := latestCalls(e.current)
	good = strings.Count(latest, worked)
	return good, len(latest), 2*good > LatestCalls
}

// mostlyWorked reports whether over half of the latest calls of the current era worked, however few they are.
func (e Evidence) mostlyWorked() bool {
	good, of, _ := e.recovered()
	return 2*good > of
}

// lastCallWorked is for a zombie. An idle one's last call counts only if it came after the mark.
func (e Evidence) lastCallWorked() bool {
	tallies := e.current
	if e.Mark.Cause == skill.Failing {
		tallies = e.all
	}
	return strings.HasSuffix(latestCalls(tallies), worked)
}

// failing applies the failure rule, and returns the calls that it counted.
func (e Evidence) failing() (total Counts, ok bool) {
	byDay := map[int64]Counts{}
	for _, tally := range e.current {
		byDay[tally.Day.Unix()] = byDay[tally.Day.Unix()].plus(tally.Counts)
	}
	days := slices.Sorted(maps.Keys(byDay))
	if _, _, recovered := e.recovered(); recovered || len(days) < failingDays {
		return Counts{}, false
	}
	for _, day := range days[len(days)-failingDays:] {
		if !byDay[day].mostlyFailed() {
			return Counts{}, false
		}
		total = total.plus(byDay[day])
	}
	return total, total.Calls() >= minCalls
}
