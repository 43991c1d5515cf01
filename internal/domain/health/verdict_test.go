package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
	e := Evidence{Life: skill.Life{State: api.StateDeprecated, RenewedAt: start.Add(-day), LastUsed: start}}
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
		"20 calls":             {days("hub", good, bad, Counts{Failures: 9}, Counts{Failures: 1}), true},
		"19 calls":             {days("hub", bad, Counts{Failures: 8}, Counts{Failures: 1}), false},
		"two days":             {days("hub", bad, bad), false},
		"a day at half":        {days("hub", bad, Counts{Successes: 5, Failures: 5}, bad), false},
		"a day with no calls":  {days("hub", bad, bad, Counts{}, bad), true},
		"one outsider":         {days("a", bad, bad, bad), false},
		"against the evidence": {append(days("a", bad, bad, bad), days("hub", good, good, good)...), false},
		"two outsiders":        {append(days("a", bad, bad, bad), days("b", bad)...), true},
	} {
		life := skill.Life{State: api.StateActive, RenewedAt: start}
		assert.Equal(t, test.want, policy.Due(NewEvidence(life, test.tallies), start.Add(9*day)) != nil, name)
		life.Era++
		assert.Nil(t, policy.Due(NewEvidence(life, test.tallies), start.Add(9*day)), name)
	}
}

func TestRevival(t *testing.T) {
	t.Parallel()
	revives := func(cause skill.Cause, counts Counts) bool {
		life := skill.Life{State: api.StateActive}
		require.Nil(t, Revival(Evidence{Life: life}))
		life.MarkZombie(cause, "", start)
		return Revival(Evidence{life, []Tally{{Counts: counts}}}) != nil
	}
	assert.True(t, revives(skill.Idle, Counts{Successes: 1}))
	assert.False(t, revives(skill.Idle, Counts{Refusals: 1, Failures: 1}))
	assert.True(t, revives(skill.Failing, Counts{Successes: 11, Failures: 9}))
	assert.False(t, revives(skill.Failing, Counts{Successes: 10, Failures: 10}))
	assert.False(t, revives(skill.Failing, Counts{Successes: 19}))
}
