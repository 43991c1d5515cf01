package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"

	"skillshub/migrations"
)

const (
	// A migration that waits for a table's lock blocks every later query of that table.
	// So it gives up quickly, pauses, and tries again.
	setLockTimeout = "SET LOCAL lock_timeout = '1s'"
	lockPause      = time.Second
	lockTries      = 30

	migrationWait = 10 * time.Minute
	migrationPoll = 100 * time.Millisecond
)

// migrate brings the schema up to date. Replicas that start together take turns.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	database := sql.OpenDB(lockTimeoutConnector{stdlib.GetConnector(*config)})
	defer func() { _ = database.Close() }()
	if err := database.PingContext(ctx); err != nil {
		return fmt.Errorf("reach the database: %w", err)
	}

	// Provider.Up checks for pending migrations before it locks, and on an empty
	// database that check creates a table. So we hold the lock around all of it.
	tx, err := lockMigrations(ctx, database)
	if err != nil {
		return fmt.Errorf("wait for another replica's migration: %w%s", err, poolerHint(err))
	}
	defer func() { _ = tx.Rollback() }()

	provider, err := goose.NewProvider(goose.DialectPostgres, database, migrations.Files,
		goose.WithDisableGlobalRegistry(true),
		goose.WithGoMigrations(riverStep(1, 8)))
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		switch _, err := provider.Up(ctx); {
		case err == nil:
			return nil
		case !lockFailed(err):
			return fmt.Errorf("migrate the database: %w%s", err, poolerHint(err))
		case try == lockTries:
			return fmt.Errorf("migrate the database: a table stayed in use; let pg_dump or any other long transaction end, and try again: %w", err)
		}
		if err := pause(ctx, lockPause); err != nil {
			return err
		}
	}
}

// lockMigrations returns a transaction that holds the migration lock. Behind a pooler, a
// session-level lock would stay on some other connection, and block nobody or everybody.
func lockMigrations(ctx context.Context, database *sql.DB) (*sql.Tx, error) {
	for giveUp := time.Now().Add(migrationWait); time.Now().Before(giveUp); {
		tx, err := database.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return nil, err
		}
		var locked bool
		const try = "SELECT pg_try_advisory_xact_lock($1), set_config('idle_in_transaction_session_timeout', '0', true)"
		if err = tx.QueryRowContext(ctx, try, lock.DefaultLockID).Scan(&locked, new(string)); locked {
			return tx, nil
		}
		if err := errors.Join(err, tx.Rollback(), pause(ctx, migrationPoll)); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("it did not finish in %s", migrationWait)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

func lockFailed(err error) bool {
	const lockNotAvailable, deadlockDetected = "55P03", "40P01"
	return sqlState(err) == lockNotAvailable || sqlState(err) == deadlockDetected
}

// lockTimeoutConnector gives each transaction, goose's or River's, the lock timeout.
// A pooler would refuse it as a setting of the connection.
type lockTimeoutConnector struct{ driver.Connector }

type lockTimeoutConn struct{ *stdlib.Conn }

func (c lockTimeoutConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return lockTimeoutConn{opened.(*stdlib.Conn)}, nil
}

func (c lockTimeoutConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := c.ExecContext(ctx, setLockTimeout, nil); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

// riverStep runs River's migrations up to a fixed version as one of our steps,
// because River's own migrator takes no lock. A River that needs a later version
// gets a new step.
func riverStep(step int64, riverVersion int) *goose.Migration {
	up := func(ctx context.Context, database *sql.DB) error {
		migrator, err := rivermigrate.New(riverdatabasesql.New(database), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			return err
		}
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: riverVersion})
		return err
	}
	return goose.NewGoMigration(step, &goose.GoFunc{RunDB: up}, nil)
}
