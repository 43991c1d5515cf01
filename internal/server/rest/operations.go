package rest

import (
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"skillshub/api"
)

type probeReply struct {
	Status string `json:"status"`
}

func alive(*call) (any, error) { return probeReply{"ok"}, nil }

// ready stays true while Postgres is away, since discovery still answers.
func (s *Server) ready(*call) (any, error) {
	if !s.Catalog.Ready() {
		return nil, errLoading()
	}
	if s.leaving.Load() {
		return nil, api.Problemf(api.CodeUnavailable, "this replica is shutting down: send requests to another")
	}
	return probeReply{"ok"}, nil
}

// Leave fails the readiness probe, and ends each connection after its next reply.
// Requests are still served.
func (s *Server) Leave() { s.leaving.Store(true) }

func errLoading() error {
	return api.Problemf(api.CodeUnavailable, "this replica is still loading its snapshot: try again shortly")
}

func (s *Server) metrics() func(*call) (any, error) {
	scrape := promhttp.HandlerFor(s.Metrics.Registry, promhttp.HandlerOpts{})
	return func(c *call) (any, error) {
		if s.MetricsElsewhere {
			return nil, api.Problemf(api.CodeNotFound, "metrics are not on this port: scrape the address in --metrics-listen")
		}
		scrape.ServeHTTP(c.w, c.Request)
		return sent{}, nil
	}
}

func serveFile(contentType string, content []byte) func(*call) (any, error) {
	return func(c *call) (any, error) {
		// Editors and API browsers fetch these from other origins.
		c.w.Header().Set("Access-Control-Allow-Origin", "*")
		return raw{contentType, content}, nil
	}
}
