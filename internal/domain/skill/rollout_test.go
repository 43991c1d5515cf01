package skill

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// rollbacks simulates rollouts of 2,000 calls, judged after every one, and
// returns the share that were rolled back.
func rollbacks(share, canaryRate, currentRate float64) float64 {
	const runs, calls = 500, 2000
	random, failed := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		var rollout Rollout
		for range calls {
			side, rate := &rollout.Control, currentRate
			if random.Float64() < share {
				side, rate = &rollout.Canary, canaryRate
			}
			if side.Calls++; random.Float64() < rate {
				side.Failures++
			}
			if rollout.Failed() {
				failed++
				break
			}
		}
	}
	return float64(failed) / runs
}

func TestCanaryThatFailsLikeTheCurrentVersionIsKept(t *testing.T) {
	t.Parallel()
	for _, share := range []float64{0.01, 0.1, 0.5, 0.8} {
		for _, rate := range []float64{0.01, 0.1, 0.3, 0.5, 0.8, 1} {
			assert.LessOrEqual(t, rollbacks(share, rate, rate), 0.02, "share %v, both failing at %v", share, rate)
		}
	}
}

func TestCanaryThatFailsClearlyMoreIsRolledBack(t *testing.T) {
	t.Parallel()
	for _, share := range []float64{0.1, 0.5, 0.9} {
		for _, rates := range [][2]float64{{1, 0}, {0.2, 0.01}, {0.5, 0.1}, {1, 0.5}} {
			assert.GreaterOrEqual(t, rollbacks(share, rates[0], rates[1]), 0.98, "share %v, failing at %v", share, rates)
		}
	}
}

func TestAFewUnluckyCallsAreNoEvidence(t *testing.T) {
	t.Parallel()
	assert.False(t, (&Rollout{Canary: Sample{4, 4}, Control: Sample{1000, 0}}).Failed())
	assert.True(t, (&Rollout{Canary: Sample{5, 5}, Control: Sample{1000, 0}}).Failed())
}

func TestCanaryWithNothingToCompareIsGivenLonger(t *testing.T) {
	t.Parallel()
	assert.False(t, (&Rollout{Canary: Sample{29, 29}}).Failed())
	assert.True(t, (&Rollout{Canary: Sample{30, 30}}).Failed())
	assert.False(t, (&Rollout{Canary: Sample{30, 30}, Control: Sample{1, 1}}).Failed())
}

func TestUserStaysOnTheCanaryAsItsShareGrows(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := play(&Skill{}, "1.0.0 1.1.0")
		canary, user, reached := s.Release(semver.MustParse("1.1.0")), rapid.String().Draw(t, "user"), false
		for percent := 1; percent < 100; percent++ {
			s.StartRollout(canary, percent, time.Time{})
			onCanary := s.Route(user) == canary
			require.True(t, onCanary || !reached)
			reached = onCanary
		}
	})
}
