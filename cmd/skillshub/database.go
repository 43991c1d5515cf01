package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/alecthomas/kong"

	"skillshub/internal/adapter/localpg"
	"skillshub/internal/adapter/logging"
	"skillshub/internal/adapter/postgres"
	"skillshub/internal/cli"
)

type databaseFlags struct {
	DatabaseURL string `placeholder:"URL" help:"PostgreSQL to use, else $DATABASE_URL. With neither, a private one runs in the data folder."`
	DataDir     string `default:"${data_dir}" placeholder:"DIR" help:"Where the private PostgreSQL and its admin token are kept (default: ${default})."`
}

func (f databaseFlags) external() string { return cmp.Or(f.DatabaseURL, os.Getenv("DATABASE_URL")) }

func (f databaseFlags) dir() string { return kong.ExpandPath(f.DataDir) }

// open returns the database's URL, starting the private one if none is named.
func (f databaseFlags) open(ctx context.Context, logger *slog.Logger) (url string, stop func(), err error) {
	if url := f.external(); url != "" {
		return url, func() {}, nil
	}
	if f.DataDir == "" {
		return "", nil, errors.New("this user has no data folder: give --data-dir or --database-url")
	}
	server, err := localpg.Start(ctx, localpg.Options{Dir: f.dir(), Logger: logger})
	if err != nil {
		return "", nil, err
	}
	return server.URL(), func() {
		if err := server.Stop(); err != nil {
			logger.Error("the private PostgreSQL did not stop cleanly", "error", err)
		}
	}, nil
}

type migrateCommand struct {
	databaseFlags
}

func (c *migrateCommand) Run(ctx context.Context, out *cli.Output) error {
	url, stop, err := c.open(ctx, logging.New(out.Stderr, false, slog.LevelInfo))
	if err != nil {
		return err
	}
	defer stop()
	store, err := postgres.Open(ctx, url)
	if err != nil {
		return err
	}
	store.Close()
	_, err = fmt.Fprintln(out.Stdout, "The database is up to date.")
	return err
}
