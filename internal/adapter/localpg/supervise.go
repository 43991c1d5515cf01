package localpg

import (
	"context"
	"log/slog"
	"time"
)

// The pause before a restart doubles each time, and is reset once a server has run for longestPause.
const shortestPause, longestPause = 100 * time.Millisecond, 10 * time.Second

// supervise restarts the server whenever it exits, and stops it when ctx ends. PostgreSQL itself refuses to start while a killed
// server's backends remain, so a failed start is retried.
func supervise(ctx context.Context, postgres *process, start func(context.Context) (*process, error), logger *slog.Logger) error {
	for pause := shortestPause; ; {
		began := time.Now()
		select {
		case <-ctx.Done():
			return postgres.stop()
		case <-postgres.done:
		}
		if time.Since(began) > longestPause {
			pause = shortestPause
		}
		for err := postgres.exitError(); err != nil; pause = min(2*pause, longestPause) {
			if ctx.Err() == nil {
				logger.ErrorContext(ctx, "the private PostgreSQL is down; starting it again", "in", pause, "error", err)
			}
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pause):
			}
			postgres, err = start(ctx)
		}
		logger.InfoContext(ctx, "the private PostgreSQL is back")
	}
}
