package health

import (
	"math"
	"time"

	"skillshub/api"
)

const (
	// maxCallerWeight is the most calls that one caller counts for in a score, so
	// that nobody can raise or lower a rank by sheer volume.
	maxCallerWeight = 20
	// priorSuccesses are added to every record, so that a skill with no
	// calls scores 1, and one early failure costs little.
	priorSuccesses = 10
)

// Summarize returns a skill's record from its tallies within the Window.
func Summarize(tallies []Tally, lastUsed time.Time) api.Health {
	var (
		total    Counts
		latency  Histogram
		byCaller = map[string]Counts{}
	)
	for _, tally := range tallies {
		total = total.plus(tally.Counts)
		byCaller[tally.Caller] = byCaller[tally.Caller].plus(tally.Counts)
		for bucket, count := range tally.Latency {
			latency.add(bucket, count)
		}
	}

	summary := api.Health{
		Calls:    total.Calls(),
		Refusals: total.Refusals,
		P50MS:    latency.percentile(0.5),
		P95MS:    latency.percentile(0.95),
		Score:    score(byCaller),
	}
	if counted := total.Successes + total.Failures; counted > 0 {
		summary.SuccessRate = new(round(float64(total.Successes) / float64(counted)))
	}
	if !lastUsed.IsZero() {
		summary.LastUsedAt = new(lastUsed.UTC())
	}
	return summary
}

// downFactor multiplies a score while the endpoint is dead.
const downFactor = 0.2

// MarkDown lowers the record of a skill whose endpoint a probe found dead.
func MarkDown(record api.Health) api.Health {
	record.Down, record.Score = true, round(record.Score*downFactor)
	return record
}

// score is the success rate, with each caller's weight capped. Refusals say
// nothing about whether a skill works, and are left out.
func score(byCaller map[string]Counts) float64 {
	successes, calls := float64(priorSuccesses), float64(priorSuccesses)
	for _, counts := range byCaller {
		if counted := float64(counts.Successes + counts.Failures); counted > 0 {
			weight := min(counted, maxCallerWeight)
			successes += weight * float64(counts.Successes) / counted
			calls += weight
		}
	}
	return round(successes / calls)
}

func round(fraction float64) float64 { return math.Round(fraction*1e4) / 1e4 }
