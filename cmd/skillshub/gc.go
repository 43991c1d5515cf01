package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector gives the heap about the same room to grow whatever the catalog's
// size, unless the operator has set GOGC. Go's own rule, doubling, collects a
// small catalog many times a second, and holds twice the memory for a large one.
func paceCollector(ctx context.Context) {
	const (
		room                      = 64 << 20
		leastPercent, mostPercent = 30, 1600
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for set := 0; ; {
		metrics.Read(live)
		percent := int(min(max(100*room/max(live[0].Value.Uint64(), 1), leastPercent), mostPercent))
		if percent != set {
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
