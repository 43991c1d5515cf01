// Package postgres is the hub's only way to its database. SQL stands in
// queries/, one file a table; sqlc's rows and the driver's errors stop here.
package postgres

//go:generate sqlc generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

const (
	// deadline bounds each transaction and read, so that a stalled link gives
	// 503 and not a hang.
	deadline       = 10 * time.Second
	connectTimeout = 5 * time.Second
	defaultConns   = 12
)

// Store is a connection to a migrated database.
type Store struct {
	Reader
	// Feed reads on a connection of its own. The snapshot can so be refreshed
	// while writers hold the whole pool, and by a writer that holds a lock.
	Feed Reader

	pool, feedPool *pgxpool.Pool
	inserter       *river.Client[pgx.Tx]
	// pooled is true behind a pooler, where nothing outlasts a transaction.
	pooled bool
}

// Reader holds the queries that change nothing.
type Reader struct{ q *db.Queries }

// Open connects to a database, and migrates it.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConns
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	pooled, err := adaptToPooler(config.ConnConfig)
	if err != nil {
		return nil, err
	}
	feedConfig := config.Copy()
	feedConfig.MinConns, feedConfig.MaxConns = 0, 1

	store := &Store{pooled: pooled}
	if store.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if store.feedPool, err = pgxpool.NewWithConfig(ctx, feedConfig); err != nil {
		store.pool.Close()
		return nil, err
	}
	store.q, store.Feed.q = db.New(store.pool), db.New(store.feedPool)
	if err = migrate(ctx, config.ConnConfig); err == nil {
		store.inserter, err = river.NewClient(riverpgxv5.New(store.pool), &river.Config{})
	}
	if err != nil {
		store.Close()
		return nil, err
	}
	return store, nil
}

// Close waits for queries under way, and disconnects.
func (s *Store) Close() {
	s.pool.Close()
	s.feedPool.Close()
}

// PoolStats describes the connection pool.
type PoolStats struct {
	InUse, Idle, Max int32
	Waits            int64
	Waited           time.Duration
}

// PoolStats returns the pool's present figures.
func (s *Store) PoolStats() PoolStats {
	stat := s.pool.Stat()
	return PoolStats{stat.AcquiredConns(), stat.IdleConns(), stat.MaxConns(), stat.EmptyAcquireCount(), stat.EmptyAcquireWaitTime()}
}

// read runs one query under the deadline.
func read[T any](ctx context.Context, query func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	result, err := query(ctx)
	return result, translate(err)
}

// run is read for a statement with no result.
func run(ctx context.Context, statement func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	return translate(statement(ctx))
}

// translate hides the driver's error. One that says the database is away or
// busy becomes UNAVAILABLE, with the cause kept as text for the log.
func translate(err error) error {
	if err == nil {
		return nil
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && !connecting && !passing(refusal.Code) || errors.Is(err, pgx.ErrNoRows) {
		return errors.New("database: " + err.Error() + poolerHint(err))
	}
	problem := api.Problemf(api.CodeUnavailable, "the database is not answering: try again shortly")
	return fmt.Errorf("%w (%s)", problem, err.Error())
}

// passing reports whether a SQLSTATE is of a class that a retry can outlast:
// connection, transaction state (read-only, timed out), rollback, resources,
// locks, operator intervention, and the system's own errors.
func passing(sqlState string) bool {
	return len(sqlState) == 5 && slices.Contains([]string{"08", "25", "40", "53", "55", "57", "58"}, sqlState[:2])
}

// orEmpty keeps a nil slice from being sent as NULL.
func orEmpty[S ~[]E, E any](list S) []E {
	if list == nil {
		return []E{}
	}
	return list
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
