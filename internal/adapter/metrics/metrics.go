// Package metrics declares every series that the hub exports. No label holds a
// name that a publisher or caller chose, so the set is bounded and shows nothing
// private.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const prefix = "skillshub_"

// Set holds one hub's series.
type Set struct {
	Registry *prometheus.Registry

	Requests        *prometheus.CounterVec
	RequestDuration *prometheus.HistogramVec

	Publishes *prometheus.CounterVec
	Smokes    *prometheus.CounterVec

	DiscoveryDuration *prometheus.HistogramVec
	DiscoveryEmpty    prometheus.Counter
	LexicalFallbacks  *prometheus.CounterVec

	GatewayCalls  *prometheus.CounterVec
	CallsUnlogged prometheus.Counter
	Rollbacks     prometheus.Counter
	Probes        *prometheus.CounterVec

	Hooks         *prometheus.CounterVec
	Deliveries    *prometheus.CounterVec
	Runs          *prometheus.CounterVec
	RunDelay      prometheus.Observer
	PluginChanges *prometheus.CounterVec
	Approvals     *prometheus.CounterVec

	Syncs        *prometheus.CounterVec
	SyncChanges  *prometheus.CounterVec
	SyncDuration prometheus.Observer
	Drifts       prometheus.Counter

	ReportedCalls *prometheus.CounterVec
	Sweeps        *prometheus.CounterVec
	SweepChanges  *prometheus.CounterVec
	Notices       *prometheus.CounterVec
}

// New registers the series that services count for themselves.
func New() *Set {
	s := &Set{Registry: prometheus.NewRegistry()}
	s.Registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	s.Requests = s.counter("http_requests_total", "HTTP requests, by route pattern.", "method", "route", "status")
	s.RequestDuration = s.histogram("http_request_duration_seconds", "Time to answer an HTTP request.", "method", "route")
	s.Publishes = s.counter("publishes_total", "Publishes, by outcome: created, unchanged, dry_run, cancelled, or a problem's code.", "outcome")
	s.Smokes = s.counter("smoke_invokes_total", "Smoke invokes, by result: passed, or the reason for failing.", "result")
	s.DiscoveryDuration = s.histogram("discovery_duration_seconds", "Time to rank one query.", "mode")
	s.DiscoveryEmpty = s.counter("discovery_empty_total", "Queries that found nothing.").WithLabelValues()
	s.LexicalFallbacks = s.counter("discovery_lexical_fallbacks_total", "Hybrid queries answered lexically, by cause.", "cause")
	s.GatewayCalls = s.counter("gateway_calls_total", "Calls through the gateway, by HTTP status and the last tier tried.", "status", "tier")
	s.CallsUnlogged = s.counter("gateway_calls_unlogged_total", "Calls left out of the call log: the database was down, or refused them.").WithLabelValues()
	s.Rollbacks = s.counter("canary_rollbacks_total", "Canaries rolled back because their calls failed.").WithLabelValues()
	s.Probes = s.counter("probes_total", "Probes of endpoints, by result: alive, dead or unknown.", "result")
	s.Hooks = s.counter("hook_runs_total", "Hooks that acted or were broken, by action.", "action", "outcome")
	s.Deliveries = s.counter("deliveries_total", "Attempts to deliver a queued event to a webhook or a script, by outcome.", "outcome")
	s.Approvals = s.counter("approvals_total", "Parked calls, by the state that they entered.", "state")
	s.Runs = s.counter("schedule_runs_total", "Ticks of schedules, by how they ended.", "status")
	s.RunDelay = s.histogram("schedule_delay_seconds", "Time from a tick to the start of its run.").WithLabelValues()
	s.PluginChanges = s.counter("plugin_changes_total", "Changes to plugins, by action and outcome.", "action", "outcome")
	s.Syncs = s.counter("source_syncs_total", "Syncs of sources, by type and outcome.", "type", "outcome")
	s.SyncChanges = s.counter("source_changes_total", "Tools that syncs met, by what became of them.", "action")
	s.SyncDuration = s.histogram("source_sync_duration_seconds", "Time to sync one source.").WithLabelValues()
	s.Drifts = s.counter("gateway_drifted_results_total", "Results of imported tools that did not fit their schemas.").WithLabelValues()
	s.ReportedCalls = s.counter("reported_calls_total", "Direct calls reported as use, by outcome.", "outcome")
	s.Sweeps = s.counter("sweeper_runs_total", "Sweeps run on this replica, by outcome.", "outcome")
	s.SweepChanges = s.counter("sweeper_changes_total", "Changes of state made by the sweeper's rules.", "from", "to")
	s.Notices = s.counter("notices_total", "Attempts to reach a namespace's notify_url, by outcome.", "outcome")

	// A series that starts at zero lets rate() see its first event.
	s.Publishes.WithLabelValues("created")
	s.Smokes.WithLabelValues("passed")
	s.DiscoveryDuration.WithLabelValues("lexical")
	s.SweepChanges.WithLabelValues("active", "zombie")
	s.SweepChanges.WithLabelValues("zombie", "retired")
	for _, outcome := range []string{"ok", "error"} {
		s.Sweeps.WithLabelValues(outcome)
		s.Deliveries.WithLabelValues(outcome)
	}
	for _, status := range []string{"succeeded", "failed", "unknown", "missed"} {
		s.Runs.WithLabelValues(status)
	}
	return s
}

// Gauge adds a series whose value is read at each scrape.
func (s *Set) Gauge(name, help string, labels prometheus.Labels, read func() float64) {
	promauto.With(s.Registry).NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help, ConstLabels: labels}, read)
}

// Total adds a counter that is kept elsewhere, and read at each scrape.
func (s *Set) Total(name, help string, read func() float64) {
	promauto.With(s.Registry).NewCounterFunc(prometheus.CounterOpts{Name: prefix + name, Help: help}, read)
}

func (s *Set) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(s.Registry).NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
}

// histogram spans 0.1 ms, a search in a small catalog, to 26 s, a slow skill.
func (s *Set) histogram(name, help string, labels ...string) *prometheus.HistogramVec {
	options := prometheus.HistogramOpts{Name: prefix + name, Help: help, Buckets: prometheus.ExponentialBuckets(0.0001, 2, 19)}
	return promauto.With(s.Registry).NewHistogramVec(options, labels)
}

// Outcome labels an attempt by its error.
func Outcome(err error) string {
	if err != nil {
		return "error"
	}
	return "ok"
}
