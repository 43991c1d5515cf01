package skillserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"skillshub/api"
	"skillshub/api/client"
)

const (
	reportEvery   = 5 * time.Second
	reportTimeout = 30 * time.Second
	batchSize     = 1000
	// maxPending limits memory while the hub is unreachable. Further calls are not reported.
	maxPending = 10 * batchSize
)

// reporter reports direct calls to the hub in batches. Its timer runs only while some are pending.
type reporter struct {
	hub    *client.Client
	logger *slog.Logger
	// sending is held during a flush. Only a flush removes from pending.
	sending sync.Mutex

	mu      sync.Mutex
	pending []api.ReportedCall
	timer   *time.Timer
	closed  bool
}

func (r *reporter) add(spec api.Spec, answer api.Envelope, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) < maxPending {
		r.pending = append(r.pending, api.ReportedCall{
			// Callers' ids may collide or be missing. A fresh id makes a batch safe to send twice.
			RequestID: rand.Text(),
			Skill:     spec.Namespace + "/" + spec.Name, Version: spec.Version,
			Status: answer.Status, Code: answer.Code, DurationMS: new(took.Seconds() * 1000),
		})
	}
	r.schedule()
}

func (r *reporter) schedule() {
	if r.timer != nil || r.closed || len(r.pending) == 0 {
		return
	}
	r.timer = time.AfterFunc(reportEvery, func() {
		ctx, cancel := context.WithTimeout(context.Background(), reportTimeout)
		defer cancel()
		if err := r.flush(ctx); err != nil {
			r.logger.Warn("direct calls were not reported", "error", err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.timer = nil
		r.schedule()
	})
}

// flush keeps a batch after a temporary failure, and drops one that the hub rejected.
func (r *reporter) flush(ctx context.Context) error {
	r.sending.Lock()
	defer r.sending.Unlock()
	for {
		r.mu.Lock()
		batch := r.pending[:min(len(r.pending), batchSize)]
		r.mu.Unlock()
		_, err := r.hub.ReportUsage(ctx, batch...)
		if err == nil || refusedForGood(err) {
			r.mu.Lock()
			r.pending = r.pending[len(batch):]
			r.mu.Unlock()
		}
		if err != nil {
			return fmt.Errorf("report %d calls: %w", len(batch), err)
		}
		if len(batch) < batchSize {
			return nil
		}
	}
}

func refusedForGood(err error) bool {
	problem, ok := errors.AsType[*api.Problem](err)
	return ok && problem.Status < http.StatusInternalServerError && problem.Code != api.CodeRateLimited
}

func (r *reporter) close(ctx context.Context) error {
	r.mu.Lock()
	r.closed = true
	if r.timer != nil {
		r.timer.Stop()
	}
	r.mu.Unlock()
	return r.flush(ctx)
}
