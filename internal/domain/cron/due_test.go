package cron

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDueAccountsForEveryTickOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		zone, from := nearChange(t)
		s := parse(t, rapid.SampledFrom([]string{"*/10 * * * *", "*/15 0-3 * * *", "@every 7m"}).Draw(t, "cron"), zone)
		first := s.Next(from)
		now := first.Add(time.Duration(rapid.IntRange(0, 48*60).Draw(t, "late")) * time.Minute)
		policy := Policy{
			Coalesce: rapid.Bool().Draw(t, "coalesce"), Grace: time.Duration(rapid.IntRange(1, 600).Draw(t, "grace")) * time.Minute, Room: rapid.IntRange(0, 20).Draw(t, "room"),
		}
		plan, next := s.Due(first, now, policy), first
		for i, span := range append(append([]Span{plan.Missed}, plan.Runs...), plan.Skipped) {
			for n := range span.Count {
				require.Equal(t, n == span.Count-1, next.Equal(span.Last))
				if !policy.Coalesce || next.Equal(span.Last) {
					require.Equal(t, i == 0, now.Sub(next) > policy.Grace, "a tick is missed just if it is past its grace")
				}
				require.False(t, next.After(now))
				next = s.Next(next)
			}
		}
		require.True(t, next.Equal(plan.Next) && next.After(now))
		require.LessOrEqual(t, len(plan.Runs), policy.Room)
		require.True(t, plan.Skipped.Count == 0 || len(plan.Runs) == policy.Room)
		require.True(t, !policy.Coalesce || len(plan.Runs) <= 1)
	})
}

func TestDueAfterALongOutage(t *testing.T) {
	t.Parallel()
	first, now := at(t, "2030-01-01T00:00:00Z"), at(t, "2060-01-01T00:00:30Z")
	plan := parse(t, "* * * * *", "Europe/Berlin").Due(first, now, Policy{Grace: 100 * time.Second, Room: 10})
	assert.Equal(t, MaxCount, plan.Missed.Count)
	assert.WithinDuration(t, at(t, "2059-12-31T23:58:00Z"), plan.Missed.Last, 0)
	assert.Len(t, plan.Runs, 2)

	plan = parse(t, "@every 1s", "UTC").Due(first, now, Policy{Coalesce: true, Grace: time.Second, Room: 1})
	assert.Equal(t, []Span{{Last: now, Count: int(now.Unix()-first.Unix()) + 1}}, plan.Runs)
}
