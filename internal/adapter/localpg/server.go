// Package localpg runs a private, persistent PostgreSQL from installed binaries,
// so that the hub starts with one command.
//
// The cluster lives in the folder "postgres" of the hub's data folder. It listens
// only on a Unix socket in there, and that folder's mode, 0700, is its
// authentication. One hub at a time may use it. It is never deleted or upgraded:
// it is run by the major version that made it. If it ends, it is started again.
//
// PostgreSQL refuses to run as root, so root runs it as "postgres" or "nobody".
// It has a session of its own, so that Ctrl-C lets the hub drain first. On Linux
// it stops when the hub is killed; elsewhere the next start stops it.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// URLFile is the file in the data folder that holds the server's URL while it runs, for psql and pg_dump.
const URLFile = "database-url"

const (
	superuser = "skillshub"
	// port only names the socket file, in a folder that no other server uses.
	port = "5432"

	pollInterval = 20 * time.Millisecond
	// shutdownTimeout is how long a shutdown may take before a harsher signal is sent.
	shutdownTimeout = 30 * time.Second
)

// Options says where and how to run.
type Options struct {
	// Dir is the hub's data folder. It is made if it is missing.
	Dir string
	// Logger gets PostgreSQL's own log at the debug level. It may be nil.
	Logger *slog.Logger
	// Disposable gives up durability for speed, and takes many connections.
	Disposable bool
}

// Server is a running PostgreSQL.
type Server struct {
	url  string
	stop func() error
}

// Start makes the cluster if there is none, and returns once it takes
// connections. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Server, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	cluster, err := openCluster(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("start the private PostgreSQL: %w", err)
	}
	server, err := cluster.serve(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the private PostgreSQL in %s: %w", cluster.path, err), cluster.close())
	}
	return server, nil
}

// URL returns the superuser's connection URL, which pgx and psql both read.
func (s *Server) URL() string { return s.url }

// Stop shuts the server down cleanly and frees its folder. It may be called again.
func (s *Server) Stop() error { return s.stop() }

func (c *cluster) serve(ctx context.Context) (*Server, error) {
	bin, err := c.prepare(ctx)
	if err != nil {
		return nil, err
	}
	query := url.Values{"host": {c.socketDir}, "port": {port}, "sslmode": {"disable"}}
	address := "postgres://" + superuser + "@/postgres?" + query.Encode()
	urlFile := filepath.Join(filepath.Dir(c.path), URLFile)
	if err := os.WriteFile(urlFile, []byte(address+"\n"), 0o600); err != nil {
		return nil, err
	}
	c.cleanups = append(c.cleanups, func() error { return os.RemoveAll(urlFile) })

	start := func(ctx context.Context) (*process, error) { return c.startServer(ctx, bin, address) }
	postgres, err := start(ctx)
	if err != nil {
		return nil, err
	}
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error)
	go func() { stopped <- supervise(running, postgres, start, c.Logger) }()
	return &Server{url: address, stop: sync.OnceValue(func() error {
		cancel()
		return errors.Join(<-stopped, c.close())
	})}, nil
}

func (c *cluster) startServer(ctx context.Context, bin, address string) (*process, error) {
	postgres, err := c.launch(bin, "postgres", c.serverArgs()...)
	if err != nil {
		return nil, err
	}
	if err = c.recordPID(postgres.cmd.Process.Pid); err == nil {
		err = awaitReady(ctx, postgres, address)
	}
	if err != nil {
		_ = postgres.stop() // err already says why it did not start
		return nil, err
	}
	return postgres, nil
}

func (c *cluster) serverArgs() []string {
	settings := []string{
		"listen_addresses=",
		"port=" + port,
		"unix_socket_directories=" + c.serverDir,
		// "log" ranks above "error": a statement's errors go to the hub anyway.
		"log_min_messages=log",
		"logging_collector=off",
	}
	if c.Disposable {
		settings = append(settings, "fsync=off", "synchronous_commit=off", "full_page_writes=off", "max_connections=1000")
	}
	args := []string{"-D", c.serverDir + "/" + dataName}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// awaitReady sets no deadline of its own, because recovery after a crash takes
// as long as it takes.
func awaitReady(ctx context.Context, postgres *process, address string) error {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return fmt.Errorf("read the connection settings (check the PG variables in the environment): %w", err)
	}
	for {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err == nil {
			return conn.Close(ctx)
		}
		if !startingUp(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-postgres.done:
			return postgres.exitError()
		case <-time.After(pollInterval):
		}
	}
}

func startingUp(err error) bool {
	const cannotConnectNow = "57P03"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code == cannotConnectNow
	}
	return !errors.Is(err, os.ErrPermission) && !errors.Is(err, syscall.EINVAL)
}
