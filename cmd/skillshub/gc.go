package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneGC lets the heap grow by about the same amount between collections whatever its size, unless GOGC is
// set. Go's default, doubling, collects a small catalog many times a second and doubles the memory of a
// large one.
func tuneGC(ctx context.Context) {
	const (
		headroom               = 64 << 20
		minPercent, maxPercent = 10, 1600
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	// A burst of large requests multiplies the live heap at once, and the percentage for a small one must not outlast that.
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for set := 0; ; {
		metrics.Read(live)
		percent := int(min(max(100*headroom/max(live[0].Value.Uint64(), 1), minPercent), maxPercent))
		// Setting it stops the world, so small changes are left.
		if 10*max(percent-set, set-percent) > set {
			set = percent
			debug.SetGCPercent(percent)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}
