package health

import (
	"math"
	"strings"
	"time"

	"skillshub/api"
)

// Window is how far back a skill's record reaches.
const Window = 30 * 24 * time.Hour

// WindowStart returns the first day whose calls are in the record.
func WindowStart(now time.Time) time.Time { return DayOf(now.Add(-Window)).AddDate(0, 0, 1) }

// Tally counts one caller's calls to one skill on one day.
type Tally struct {
	// Day is midnight, UTC.
	Day    time.Time
	Caller string
	// Outside is true for reports that the hub cannot verify: those that come
	// from neither the gateway nor the skill's owner.
	Outside bool
	// Era is the skill's era when the calls were recorded.
	Era int
	Counts
	Latency Histogram
	// Latest has one character for each of the last LatestCalls calls, oldest first, and At is the time of the last.
	// Both are zero in a tally that was stored without them.
	Latest string
	At     time.Time
}

// LatestCalls is how many calls are remembered in order.
const LatestCalls = 20

// The characters of Tally.Latest, which is stored. A refusal is a correct answer, so the call worked.
const worked, failed = "+", "-"

// Count adds one call.
func (t *Tally) Count(outcome Outcome, at time.Time) {
	character := worked
	switch outcome {
	case Success:
		t.Successes++
	case Refusal:
		t.Refusals++
	case Failure:
		t.Failures++
		character = failed
	}
	t.Latest, t.At = keepLatest(t.Latest+character), at
}

// OfCaller returns the tally as the skill's owner sees it.
func (t Tally) OfCaller(id, name, version string) api.CallerUsage {
	return api.CallerUsage{
		Caller: id, CallerName: name, Version: version, Calls: t.Calls(), Failures: t.Failures, Refusals: t.Refusals, LastUsedAt: t.At,
	}
}

// latest is Latest. If the order was not stored, the skill has the benefit of the doubt: the successes came last.
func (t Tally) latest() string {
	if t.Latest != "" {
		return t.Latest
	}
	failures, successes := int(min(t.Failures, LatestCalls)), int(min(t.Successes, LatestCalls))
	return keepLatest(strings.Repeat(failed, failures) + strings.Repeat(worked, successes))
}

func keepLatest(calls string) string { return calls[max(0, len(calls)-LatestCalls):] }

// Counts is a number of calls by outcome.
type Counts struct {
	Successes, Refusals, Failures int64
}

// Calls is the number of calls of any outcome.
func (c Counts) Calls() int64 { return c.Successes + c.Refusals + c.Failures }

// Add adds another tally's calls, whether they came earlier or later.
func (t *Tally) Add(other Tally) {
	if other.At.Before(t.At) {
		t.Latest = keepLatest(other.Latest + t.Latest)
	} else {
		t.Latest, t.At = keepLatest(t.Latest+other.Latest), other.At
	}
	t.Counts = t.plus(other.Counts)
	for bucket, count := range other.Latency {
		t.Latency.add(bucket, count)
	}
}

func (c Counts) plus(other Counts) Counts {
	return Counts{c.Successes + other.Successes, c.Refusals + other.Refusals, c.Failures + other.Failures}
}

func (c Counts) mostlyFailed() bool { return 2*c.Failures > c.Calls() }

// DayOf returns the UTC day of a time.
func DayOf(moment time.Time) time.Time { return moment.UTC().Truncate(24 * time.Hour) }

// Histogram counts latencies. Bucket i holds those nearest to growth^i ms, so a
// percentile is off by 5% at most. It is stored, so growth must never change.
type Histogram []int64

const growth = 1.1

// Observe adds one latency.
func (h *Histogram) Observe(latency time.Duration) {
	milliseconds := max(latency.Seconds()*1000, 1)
	h.add(int(math.Round(math.Log(milliseconds)/math.Log(growth))), 1)
}

func (h *Histogram) add(bucket int, count int64) {
	if missing := bucket + 1 - len(*h); missing > 0 {
		*h = append(*h, make(Histogram, missing)...)
	}
	(*h)[bucket] += count
}

// percentile returns milliseconds, or nil if nothing was observed.
func (h Histogram) percentile(fraction float64) *int {
	var remaining float64
	for _, count := range h {
		remaining += float64(count)
	}
	remaining *= fraction
	for bucket, count := range h {
		if remaining -= float64(count); count > 0 && remaining <= 0 {
			return new(int(math.Round(math.Pow(growth, float64(bucket)))))
		}
	}
	return nil
}
