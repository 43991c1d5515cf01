package health

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"skillshub/api"
	"skillshub/internal/domain/skill"
)

const day = 24 * time.Hour

var (
	start  = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	policy = Policy{ZombieAfter: 60 * day, Grace: 30 * day}
)

func TestSweeperBoundaries(t *testing.T) {
	t.Parallel()
	e := NewEvidence(skill.Life{State: api.StateDeprecated, RenewedAt: start.Add(-day), LastUsed: start}, nil)
	step := func(due time.Time, to api.State) {
		early, _ := policy.Warning(e, due.Add(-7*day-1))
		assert.Nil(t, early)
		_, e.WarnedOf = policy.Warning(e, due.Add(-7*day))
		assert.Equal(t, due, e.WarnedOf)
		again, _ := policy.Warning(e, due.Add(-day))
		assert.Nil(t, again)
		assert.Nil(t, policy.Due(e, due.Add(-1)))
		assert.Equal(t, to, policy.Due(e, due).To)
		assert.Equal(t, to, policy.Due(e, due.Add(365*day)).To)
	}
	step(start.Add(60*day), api.StateZombie)
	e.MarkZombie(skill.Idle, "idle", start.Add(60*day))
	step(start.Add(90*day), api.StateRetired)
	e.Pinned = true
	assert.Nil(t, policy.Due(e, start.Add(365*day)))
}

func TestFailureRule(t *testing.T) {
	t.Parallel()
	days := func(caller string, counts ...Counts) (tallies []Tally) {
		for i, c := range counts {
			tallies = append(tallies, Tally{Day: start.AddDate(0, 0, 2*i), Caller: caller, Outside: caller != "hub", Counts: c})
		}
		return tallies
	}
	bad, good := Counts{Failures: 10}, Counts{Successes: 2}
	for name, test := range map[string]struct {
		tallies []Tally
		want    bool
	}{
		"20 calls":              {days("hub", good, bad, Counts{Failures: 9}, Counts{Failures: 1}), true},
		"19 calls":              {days("hub", bad, Counts{Failures: 8}, Counts{Failures: 1}), false},
		"two days":              {days("hub", bad, bad), false},
		"a day at half":         {days("hub", bad, Counts{Successes: 5, Failures: 5}, bad), false},
		"a day with no calls":   {days("hub", bad, bad, Counts{}, bad), true},
		"one outsider":          {days("a", bad, bad, bad), false},
		"against the evidence":  {append(days("a", bad, bad, bad), days("hub", good, good, good)...), false},
		"two outsiders":         {append(days("a", bad, bad, bad), days("b", bad, bad, bad)...), true},
		"an outsider's padding": {append(days("a", bad, bad, bad), days("b", bad)...), false},
		"a recovery on day 3":   {days("hub", bad, bad, Counts{Successes: 95, Failures: 100}), false},
	} {
		life := skill.Life{State: api.StateActive, RenewedAt: start}
		assert.Equal(t, test.want, policy.Due(NewEvidence(life, test.tallies), start.Add(9*day)) != nil, name)
		life.Era++
		assert.Nil(t, policy.Due(NewEvidence(life, test.tallies), start.Add(9*day)), name)
	}
}

// calls returns a tally of the zombie's era, from a text such as Tally.Latest.
func calls(caller string, at time.Time, history string) Tally {
	tally := Tally{Day: DayOf(at), Caller: caller, Outside: caller != "hub", Era: 1}
	for _, call := range history {
		tally.Count(map[rune]Outcome{'+': Success, '-': Failure, '?': Refusal}[call], at)
	}
	return tally
}

func TestFateOfAZombie(t *testing.T) {
	t.Parallel()
	const atOnce, atTheEnd, never = "at once", "when its grace ends", "never"
	later, times := start.Add(time.Hour), strings.Repeat
	hub := func(history string) []Tally { return []Tally{calls("hub", start, history)} }
	unordered := func(counts ...Counts) (tallies []Tally) {
		for i, c := range counts {
			tallies = append(tallies, Tally{Day: start.AddDate(0, 0, i), Era: 1, Counts: c})
		}
		return tallies
	}
	beforeTheMark := []Tally{{Day: start, Latest: "--+", Counts: Counts{Successes: 1, Failures: 2}}}
	for name, test := range map[string]struct {
		cause   skill.Cause
		tallies []Tally
		revived string
	}{
		"no calls":                     {skill.Failing, nil, never},
		"11 of the last 20":            {skill.Failing, hub(times("-", 100) + "++" + times("+-", 9)), atOnce},
		"10 of the last 20":            {skill.Failing, hub(times("+-", 50)), never},
		"one good call last":           {skill.Failing, hub("---+"), atTheEnd},
		"nine good calls, and a slip":  {skill.Failing, hub(times("+", 9) + "-"), atTheEnd},
		"a good call before the mark":  {skill.Failing, beforeTheMark, atTheEnd},
		"another caller fails later":   {skill.Failing, append(hub("+"), calls("hub", later, "-")), never},
		"an outsider fails later":      {skill.Failing, append(hub("+"), calls("a", later, "---")), atTheEnd},
		"two outsiders fail later":     {skill.Failing, append(hub("+"), calls("a", later, "---"), calls("b", later, "-")), never},
		"unordered, and mended":        {skill.Failing, unordered(Counts{Failures: 100, Successes: 95}), atOnce},
		"unordered, and a good day":    {skill.Failing, unordered(Counts{Failures: 100}, Counts{Successes: 2}), atTheEnd},
		"unordered, and a bad day":     {skill.Failing, unordered(Counts{Successes: 2}, Counts{Failures: 9, Refusals: 50}), never},
		"idle, and a success":          {skill.Idle, hub("+-"), atOnce},
		"idle, and a refusal":          {skill.Idle, hub("?"), atTheEnd},
		"idle, and a failure":          {skill.Idle, hub("?-"), never},
		"idle since a good call":       {skill.Idle, beforeTheMark, never},
		"idle, and unordered refusals": {skill.Idle, unordered(Counts{Refusals: 50}), never},
	} {
		life := skill.Life{State: api.StateDeprecated}
		life.MarkZombie(test.cause, "", start)
		e, revived := NewEvidence(life, test.tallies), never
		if Revival(e) != nil {
			revived = atOnce
		} else if policy.Due(e, start.Add(policy.Grace)).To == api.StateDeprecated {
			revived = atTheEnd
			warning, _ := policy.Warning(e, start.Add(policy.Grace-day))
			assert.Nil(t, warning, name)
		}
		assert.Equal(t, test.revived, revived, name)
	}
}

func TestOneOutsidersFailuresChangeNoVerdict(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		life := skill.Life{State: api.StateActive, RenewedAt: start, LastUsed: start, Era: 1}
		if cause := rapid.SampledFrom([]skill.Cause{"", skill.Idle, skill.Failing}).Draw(t, "cause"); cause != "" {
			life.MarkZombie(cause, "", start)
			life.Era = 1
		}
		slandered := life
		var honest, madeUp []Tally
		for i := range 6 {
			at := start.AddDate(0, 0, i)
			if history := rapid.StringMatching(`(-{0,15}[+?-]{0,15})?`).Draw(t, "calls"); history != "" {
				honest, life.LastUsed = append(honest, calls("hub", at, history)), at
			}
			slandered.LastUsed = at.Add(time.Hour)
			madeUp = append(madeUp, calls("a", slandered.LastUsed, strings.Repeat("-", rapid.IntRange(1, 50).Draw(t, "failures"))))
		}
		now := start.AddDate(0, 0, rapid.IntRange(6, 70).Draw(t, "day"))
		want, got := policy.Due(NewEvidence(life, honest), now), policy.Due(NewEvidence(slandered, append(madeUp, honest...)), now)
		require.Equal(t, want == nil, got == nil)
		if want != nil {
			require.Equal(t, []any{want.To, want.Cause}, []any{got.To, got.Cause})
		}
	})
}
