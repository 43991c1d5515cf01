package runner

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"skillshub/api"
	"skillshub/internal/format/manifest"
)

const prefix = "skillshub_runner_"

// metrics holds the runner's metrics. No label holds a name that a publisher chose.
type metrics struct {
	registry *prometheus.Registry
	calls    *prometheus.CounterVec
	duration prometheus.Histogram
}

func newMetrics(r *Runner) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	gauge := func(name, help string, read func() float64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help}, read)
	}
	gauge("running", "Scripts that are running.", func() float64 { return float64(len(r.queue.running)) })
	gauge("queued", "Calls that wait for a turn.", func() float64 { return float64(r.queue.waiting.InFlight()) })
	gauge("cache_bytes", "The size of the packages on disk.", func() float64 { return float64(r.cache.size()) })
	gauge("sandbox_available", "1 if scripts can be confined here.", func() float64 {
		if r.sandbox.Unavailable() != nil {
			return 0
		}
		return 1
	})
	return &metrics{
		registry: registry,
		calls:    with.NewCounterVec(prometheus.CounterOpts{Name: prefix + "calls_total", Help: "Calls, by how they ended."}, []string{"outcome"}),
		duration: with.NewHistogram(prometheus.HistogramOpts{
			Name: prefix + "call_duration_seconds", Help: "Time to answer a call with an envelope.", Buckets: prometheus.ExponentialBuckets(0.01, 2, 16),
		}),
	}
}

// count counts a call, and returns its outcome label.
func (s *metrics) count(outcome Outcome, err error) string {
	kind := outcome.kind
	if refusal, ok := errors.AsType[*api.NotStarted](err); ok {
		kind = refusal.Cause
	} else if err != nil {
		kind = "cancelled"
	}
	s.calls.WithLabelValues(kind).Inc()
	return kind
}

func (r *Runner) record(ctx context.Context, m *manifest.Manifest, outcome Outcome, err error, took time.Duration) {
	kind, level := r.metrics.count(outcome, err), slog.LevelInfo
	details := []any{"skill", m.ID().String(), "version", m.Version, "request_id", outcome.Envelope.RequestID, "outcome", kind, "duration", took}
	switch {
	case kind == api.CauseNoFiles:
		level = slog.LevelDebug
	case err != nil:
		level, details = slog.LevelWarn, append(details, "error", err)
	case outcome.HTTPStatus >= http.StatusInternalServerError:
		level, details = slog.LevelWarn, append(details, "error", outcome.Envelope.Message)
	}
	if err == nil {
		r.metrics.duration.Observe(took.Seconds())
	}
	if outcome.Stderr != "" {
		details = append(details, "stderr", outcome.Stderr)
	}
	r.options.Logger.Log(ctx, level, "call", details...)
}
