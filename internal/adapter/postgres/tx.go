package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"skillshub/internal/adapter/postgres/internal/db"
)

// Tx is one transaction: a write with its audit row, its change-log rows and its
// jobs. Each method that changes what replicas hold in memory logs that change itself.
type Tx struct {
	Reader
	tx       pgx.Tx
	inserter *river.Client[pgx.Tx]
	changed  Changes
}

// The server ends a transaction whose client went silent, and frees its locks.
const begin = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '15s'"

// Write runs work in a transaction, and commits if it returns nil.
func (s *Store) Write(ctx context.Context, work func(context.Context, *Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	raw, err := s.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: begin})
	if err != nil {
		return translate(err)
	}
	defer func() { _ = raw.Rollback(ctx) }()

	tx := &Tx{Reader: Reader{db.New(conn{raw})}, tx: raw, inserter: s.inserter, changed: Changes{}}
	if err := work(ctx, tx); err != nil {
		return err
	}
	for kind := range tx.changed {
		if err := tx.q.LogChange(ctx, string(kind), tx.changed.Keys(kind)); err != nil {
			return err
		}
	}
	return translate(raw.Commit(ctx))
}

// Enqueue adds jobs, which run only if the transaction commits.
func (t *Tx) Enqueue(ctx context.Context, jobs ...river.JobArgs) error {
	if len(jobs) == 0 {
		return nil
	}
	params := each(jobs, func(job river.JobArgs) river.InsertManyParams { return river.InsertManyParams{Args: job} })
	_, err := t.inserter.InsertManyTx(ctx, t.tx, params)
	return translate(err)
}

// Alongside runs write, which may be nil, and queues the jobs in the same transaction.
// With no jobs it skips the transaction.
func (s *Store) Alongside(ctx context.Context, jobs []river.JobArgs, write func(context.Context, *Store) error) error {
	if write == nil {
		write = func(context.Context, *Store) error { return nil }
	}
	if len(jobs) == 0 {
		return write(ctx, s)
	}
	return s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		if err := write(ctx, &Store{Reader: tx.Reader}); err != nil {
			return err
		}
		return tx.Enqueue(ctx, jobs...)
	})
}

// Lock is an advisory lock, for something that has no row to lock.
type Lock int64

const (
	// LockGraph serializes the writes whose validity depends on other skills or
	// namespaces. Take it before any row lock.
	LockGraph Lock = 0x736b696c6c0001 + iota
	// LockAdminToken keeps replicas that start together from each creating an admin token.
	LockAdminToken
	// lockBlobs keeps a purge from deleting a blob that a publish has just found.
	lockBlobs
	// LockTokens keeps a token from making another while it is being revoked.
	LockTokens
	// lockLearning is held by WriteLearning and by a purge.
	lockLearning
)

// Lock waits for a lock, and holds it until the transaction ends.
func (t *Tx) Lock(ctx context.Context, lock Lock) error {
	return t.q.AdvisoryLock(ctx, int64(lock))
}
