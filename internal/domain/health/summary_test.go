package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestOneCallersWeightIsCapped(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		flood := Tally{Caller: "a", Counts: Counts{Failures: rapid.Int64Range(10, 1e9).Draw(t, "failures"), Refusals: 7}}
		summary := Summarize([]Tally{flood, flood, {Caller: "b", Counts: Counts{Successes: 20}}}, start)
		require.InDelta(t, 0.6, summary.Score, 1e-9)
		require.Equal(t, 2*flood.Calls()+20, summary.Calls)
	})
}

func TestPercentilesAreWithinFivePercent(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		unit, tally := rapid.IntRange(1, 5000).Draw(t, "unit"), Tally{}
		for i := range 100 {
			tally.Latency.Observe(time.Duration((i+1)*unit) * time.Millisecond)
		}
		summary := Summarize([]Tally{tally}, start)
		require.InEpsilon(t, 50*unit, *summary.P50MS, 0.05)
		require.InEpsilon(t, 95*unit, *summary.P95MS, 0.05)
	})
}
