package main

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// fullTextDatabase is the reference's own database on a hub's PostgreSQL.
const fullTextDatabase = "fulltext"

const createSkills = `
CREATE TABLE skills (
    name text, title text, description text, names text, details text,
    words tsvector GENERATED ALWAYS AS (
        setweight(to_tsvector('english', names), 'A') ||
        setweight(to_tsvector('english', description), 'B') ||
        setweight(to_tsvector('english', details), 'C')) STORED)`

// searchSkills ORs the terms, since a request in words rarely matches them all.
const searchSkills = `
SELECT name, title, description, ts_rank(words, terms) AS score
FROM skills, CAST(replace(plainto_tsquery('english', $1)::text, ' & ', ' | ') AS tsquery) AS terms
WHERE words @@ terms
ORDER BY score DESC
LIMIT $2`

type postgresEngine struct{ pool *pgxpool.Pool }

func openPostgres(ctx context.Context, url string, documents func() ([]document, error)) (engine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = connections
	// A plan made without the terms scans the table, or pays to compile each query.
	config.ConnConfig.RuntimeParams["enable_seqscan"] = "off"
	config.ConnConfig.RuntimeParams["jit"] = "off"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	e := postgresEngine{pool}
	var filled bool
	if err := pool.QueryRow(ctx, `SELECT to_regclass('skills') IS NOT NULL`).Scan(&filled); err != nil || filled {
		return e, err
	}
	all, err := documents()
	if err != nil {
		return nil, err
	}
	return e, e.fill(ctx, all)
}

func (e postgresEngine) fill(ctx context.Context, documents []document) error {
	if _, err := e.pool.Exec(ctx, createSkills); err != nil {
		return err
	}
	rows := collect(documents, func(d document) []any { return []any{d.ID, d.Title, d.Description, d.names, d.details} })
	columns := []string{"name", "title", "description", "names", "details"}
	if _, err := e.pool.CopyFrom(ctx, pgx.Identifier{"skills"}, columns, pgx.CopyFromRows(rows)); err != nil {
		return err
	}
	if _, err := e.pool.Exec(ctx, `CREATE INDEX ON skills USING gin (words)`); err != nil {
		return err
	}
	_, err := e.pool.Exec(ctx, `VACUUM ANALYZE skills`)
	return err
}

func (e postgresEngine) search(ctx context.Context, text string, limit int) ([]hit, error) {
	rows, _ := e.pool.Query(ctx, searchSkills, text, limit) // CollectRows returns the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (hit, error) {
		h := hit{Namespace: namespace, Version: version}
		err := row.Scan(&h.Name, &h.Title, &h.Description, &h.Score)
		return h, err
	})
}

func (e postgresEngine) Close() error {
	e.pool.Close()
	return nil
}

func (h *hub) createFullTextDatabase(ctx context.Context) error {
	conn, err := pgx.Connect(ctx, h.databaseURL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "CREATE DATABASE "+fullTextDatabase)
	return err
}

// fullTextMemory returns the megabytes held by the backends that serve the
// reference. Pages that they share are divided between them, not counted again.
func (h *hub) fullTextMemory(ctx context.Context) (total float64, err error) {
	conn, err := pgx.Connect(ctx, h.databaseURL("postgres"))
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, `SELECT pid FROM pg_stat_activity WHERE datname = $1 AND backend_type = 'client backend'`, fullTextDatabase)
	var pid int
	_, err = pgx.ForEachRow(rows, []any{&pid}, func() error {
		share, err := megabytes(fmt.Sprintf("/proc/%d/smaps_rollup", pid), "Pss")
		total += share
		return err
	})
	return total, err
}
