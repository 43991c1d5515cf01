package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"skillshub/internal/adapter/metrics"
)

// serveMetrics listens on --metrics-listen, if it is set. That port serves only /metrics, so scrapes work
// while the API is overloaded or draining.
func (c *serveCommand) serveMetrics(ctx context.Context, set *metrics.Set, logger *slog.Logger) (stop func(), err error) {
	if c.MetricsListen == "" {
		return func() {}, nil
	}
	listener, address, err := listen(ctx, c.MetricsListen)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --metrics-listen", err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(set.Registry, promhttp.HandlerOpts{}))
	server, _ := serve(listener, routes, logger)
	logger.Info("serving metrics", "address", address.String())
	return func() { _ = server.Close() }, nil
}
