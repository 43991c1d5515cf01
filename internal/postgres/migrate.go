package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"

	"skillshub/migrations"
)

// migrate brings the schema up to date. Replicas that start together take turns
// under an advisory lock, which each tries for every second, for ten minutes.
func migrate(ctx context.Context, config *pgx.ConnConfig) error {
	database := stdlib.OpenDB(*config)
	defer func() { _ = database.Close() }()
	if err := database.PingContext(ctx); err != nil {
		return fmt.Errorf("reach the database: %w", err)
	}

	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	// Provider.Up looks for pending steps before it locks, and on an empty
	// database that look creates a table. So the lock is held around it all.
	conn, err := database.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if err := locker.SessionLock(ctx, conn); err != nil {
		return fmt.Errorf("wait for another replica's migration: %w", err)
	}
	defer func() { _ = locker.SessionUnlock(context.WithoutCancel(ctx), conn) }()

	provider, err := goose.NewProvider(goose.DialectPostgres, database, migrations.Files,
		goose.WithDisableGlobalRegistry(true),
		goose.WithGoMigrations(riverStep(1, 8)))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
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
