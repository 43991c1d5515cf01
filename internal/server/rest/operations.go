package rest

import (
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"skillshub/api"
)

type probeReply struct {
	Status string `json:"status"`
}

func alive(*call) (any, error) { return probeReply{"ok"}, nil }

// ready passes even while Postgres is down, since discovery still works.
func (s *Server) ready(*call) (any, error) {
	if !s.Catalog.Ready() {
		return nil, errLoading()
	}
	if s.shuttingDown.Load() {
		return nil, api.Problemf(api.CodeUnavailable, "this replica is shutting down: send requests to another")
	}
	return probeReply{"ok"}, nil
}

// BeginShutdown fails the readiness probe, and ends each connection after its next reply.
// Requests are still served.
func (s *Server) BeginShutdown() { s.shuttingDown.Store(true) }

func errLoading() error {
	return api.Problemf(api.CodeUnavailable, "this replica is still loading its snapshot: try again shortly")
}

func (s *Server) metrics() handlerFunc {
	scrape := promhttp.HandlerFor(s.Metrics.Registry, promhttp.HandlerOpts{})
	return func(c *call) (any, error) {
		if s.MetricsElsewhere {
			return nil, api.Problemf(api.CodeNotFound, "metrics are not on this port: scrape the address in --metrics-listen")
		}
		scrape.ServeHTTP(c.w, c.Request)
		return alreadySent{}, nil
	}
}

func serveFile(contentType string, content []byte) handlerFunc {
	return func(c *call) (any, error) {
		// Editors and API browsers fetch these from other origins.
		c.w.Header().Set("Access-Control-Allow-Origin", "*")
		return raw{contentType, content}, nil
	}
}
