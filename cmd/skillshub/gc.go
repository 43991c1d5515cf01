package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneGC lets the heap grow by about the same amount between collections whatever its size, unless GOGC is
// set. Go's default, doubling, collects a small catalog many times a second and doubles the memory of a
// large one.
func tuneGC() {
	if os.Getenv("GOGC") == "" {
		retune(0)
	}
}

// retune runs after each collection. A timer would be too late for a burst of large requests, which can
// multiply the live heap while the percentage for a small one still holds.
func retune(set int) {
	const (
		headroom               = 64 << 20
		minPercent, maxPercent = 30, 1600
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// Setting it stops the world, so small changes are left.
	if percent := int(min(max(100*headroom/max(live[0].Value.Uint64(), 1), minPercent), maxPercent)); 10*max(percent-set, set-percent) > set {
		set = percent
		debug.SetGCPercent(percent)
	}
	// The next collection finds this object unreachable. A smaller one could share its allocation, and stay.
	runtime.AddCleanup(new([32]byte), retune, set)
}
