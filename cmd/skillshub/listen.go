package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"net/netip"
	"time"

	"skillshub/internal/server/hub"
	"skillshub/internal/server/rest"
)

// drainTimeout fits inside the 30 seconds that most supervisors allow.
const drainTimeout = 20 * time.Second

func listen(ctx context.Context, address string) (net.Listener, netip.AddrPort, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	return listener, netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port()), nil
}

// serve sets no WriteTimeout, because a smoke invoke can take minutes before the reply starts. rest.Serve
// sets a deadline on each write instead.
func serve(listener net.Listener, handler http.Handler, logger *slog.Logger) (*http.Server, <-chan error) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		// Room for the longest query, percent-encoded at 12 bytes a character.
		MaxHeaderBytes: 128 << 10,
		ErrorLog:       slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- rest.Serve(server, listener) }()
	return server, failed
}

func profiler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	return routes
}

// markNotReady fails /readyz, then keeps serving for delay so that a load balancer can notice.
func markNotReady(replica *hub.Hub, delay time.Duration, logger *slog.Logger) {
	replica.API.BeginShutdown()
	if delay > 0 {
		logger.Info("no longer ready", "serving_for", delay)
		time.Sleep(delay)
	}
}

func drain(ctx context.Context, server *http.Server, replica *hub.Hub, logger *slog.Logger) {
	logger.Info("draining")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	// Drain scheduled runs first, since their skills may call back into the hub.
	replica.API.Schedules.Drain()
	if err := server.Shutdown(ctx); err != nil {
		logger.Warn("requests were cut short", "error", errors.Join(err, server.Close()))
	}
}
