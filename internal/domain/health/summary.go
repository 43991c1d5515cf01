package health

import (
	"math"
	"time"

	"skillshub/api"
)

const (
	// callerWeight is the most calls that one caller counts for in a score, so
	// that nobody can buy or sink a rank by volume.
	callerWeight = 20
	// benefitOfDoubt is a number of imagined successes. With it a skill with no
	// record scores 1, and one early failure costs little.
	benefitOfDoubt = 10
)

// Summarize gives a skill's record from its tallies within the Window.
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
	if judged := total.Successes + total.Failures; judged > 0 {
		summary.SuccessRate = new(round(float64(total.Successes) / float64(judged)))
	}
	if !lastUsed.IsZero() {
		summary.LastUsedAt = new(lastUsed.UTC())
	}
	return summary
}

// downShare is what is left of a score while the endpoint is dead.
const downShare = 0.2

// MarkDown lowers the record of a skill whose endpoint a probe found dead.
func MarkDown(record api.Health) api.Health {
	record.Down, record.Score = true, round(record.Score*downShare)
	return record
}

// score is the success rate, with each caller's weight capped. Refusals say
// nothing about whether a skill works, and are left out.
func score(byCaller map[string]Counts) float64 {
	successes, calls := float64(benefitOfDoubt), float64(benefitOfDoubt)
	for _, counts := range byCaller {
		if judged := float64(counts.Successes + counts.Failures); judged > 0 {
			weight := min(judged, callerWeight)
			successes += weight * float64(counts.Successes) / judged
			calls += weight
		}
	}
	return round(successes / calls)
}

func round(fraction float64) float64 { return math.Round(fraction*1e4) / 1e4 }
