// Package background runs a replica's frequent work, such as renewing leases.
// Work that only one replica should do is a job in Postgres.
package background

import (
	"context"
	"log/slog"
	"time"

	"skillshub/api"
)

const (
	// Lease is how long a replica's hold on a row lasts unless it is renewed. Once it
	// has expired, the other replicas take the holder for dead.
	Lease         = 4 * time.Second
	renewInterval = time.Second
)

// KeepLease calls renew often enough to keep a Lease, until ctx ends or stop is called.
func KeepLease(ctx context.Context, logger *slog.Logger, renew func(context.Context) error) (stop func()) {
	return Every(ctx, logger, renewInterval, renew)
}

// Every calls work at each interval, until ctx ends or stop is called. stop waits for
// a call that is under way and does not cancel it, so no write arrives after stop.
func Every(ctx context.Context, logger *slog.Logger, interval time.Duration, work func(context.Context) error) (stop func()) {
	running, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		tick := time.NewTicker(interval)
		defer tick.Stop()
		for {
			select {
			case <-running.Done():
				return
			case <-tick.C:
				Report(ctx, logger, work(ctx))
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// Report logs an error of background work, unless the database is unreachable: the catalog reports that.
func Report(ctx context.Context, logger *slog.Logger, err error) {
	if err != nil && api.CodeOf(err) != api.CodeUnavailable {
		logger.ErrorContext(ctx, "background work failed", "error", err)
	}
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
