// Package postgres is the only package that talks to the database. The SQL is in
// queries/, one file for each table. sqlc's row types and the driver's errors do not leave this package.
package postgres

//go:generate sqlc generate

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"skillshub/internal/adapter/postgres/internal/db"
)

const (
	connectTimeout = 5 * time.Second
	defaultConns   = 12
)

// Store is a connection to a migrated database.
type Store struct {
	Reader
	// Feed has a connection of its own, so that the snapshot can be refreshed while
	// writers hold the whole pool, or by a writer that holds a lock.
	Feed Reader

	pool, feedPool *pgxpool.Pool
	inserter       *river.Client[pgx.Tx]
	// commits is nil inside a transaction.
	commits *groupCommit
	// pooled is true behind a connection pooler, where session state is lost after each transaction.
	pooled bool
}

// Reader holds the read-only queries.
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
	store.q, store.Feed.q = db.New(conn{store.pool}), db.New(conn{store.feedPool})
	store.commits = &groupCommit{pool: store.pool, maxWait: maxGroupWait}
	if err = migrate(ctx, config.ConnConfig); err == nil {
		store.inserter, err = river.NewClient(riverpgxv5.New(store.pool), &river.Config{})
	}
	if err != nil {
		store.Close()
		return nil, err
	}
	return store, nil
}

// Close waits for running queries, and disconnects.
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

// PoolStats returns the pool's current figures.
func (s *Store) PoolStats() PoolStats {
	stat := s.pool.Stat()
	return PoolStats{stat.AcquiredConns(), stat.IdleConns(), stat.MaxConns(), stat.EmptyAcquireCount(), stat.EmptyAcquireWaitTime()}
}

// orEmpty keeps a nil slice from being sent as NULL.
func orEmpty[S ~[]E, E any](list S) []E {
	if list == nil {
		return []E{}
	}
	return list
}

// orEmptyMap is orEmpty for a JSON column.
func orEmptyMap[V any](values map[string]V) map[string]V {
	if values == nil {
		return map[string]V{}
	}
	return values
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

func utc(at *time.Time) *time.Time {
	if at == nil {
		return nil
	}
	return new(at.UTC())
}

// first returns the first of a query's rows, or nil.
func first[T any](rows []T, err error) (*T, error) {
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], err
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
