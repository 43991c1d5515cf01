package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"skillshub/api"
	"skillshub/internal/adapter/postgres/internal/db"
)

// timeout limits each statement and transaction, so that a stalled connection gives a 503 instead of hanging.
const timeout = 10 * time.Second

// conn is what every generated query runs on. It applies the timeout and translates the driver's errors.
type conn struct{ raw db.DBTX }

func (c conn) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tag, err := c.raw.Exec(ctx, sql, args...)
	return tag, translate(err)
}

func (c conn) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, source pgx.CopyFromSource) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	count, err := c.raw.CopyFrom(ctx, table, columns, source)
	return count, translate(err)
}

func (c conn) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	rows, err := c.raw.Query(ctx, sql, args...)
	if err != nil {
		cancel()
		return nil, translate(err)
	}
	return connRows{rows, cancel}, nil
}

func (c conn) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	return connRow{c.raw.QueryRow(ctx, sql, args...), cancel}
}

type connRows struct {
	pgx.Rows
	cancel context.CancelFunc
}

func (r connRows) Scan(into ...any) error { return translate(r.Rows.Scan(into...)) }
func (r connRows) Err() error             { return translate(r.Rows.Err()) }

func (r connRows) Close() {
	r.Rows.Close()
	r.cancel()
}

type connRow struct {
	pgx.Row
	cancel context.CancelFunc
}

func (r connRow) Scan(into ...any) error {
	defer r.cancel()
	return translate(r.Row.Scan(into...))
}

var errNoRows = errors.New("database: no rows in result set")

// translate hides the driver's error. If the database is down or busy, the error
// becomes UNAVAILABLE, and the cause stays in its text for the log.
func translate(err error) error {
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	switch code := sqlState(err); {
	case err == nil:
		return nil
	case errors.Is(err, pgx.ErrNoRows):
		return errNoRows
	case code != "" && !connecting && !transient(code):
		return errors.New("database: " + err.Error() + poolerHint(err))
	}
	cause := cmp.Or(causes[sqlState(err)], "the database is not answering: try again shortly")
	return fmt.Errorf("%w (%s)", api.Problemf(api.CodeUnavailable, "%s", cause), err.Error())
}

// causes explains, by SQLSTATE, why a database that does answer cannot serve.
var causes = map[string]string{
	"53100": "the database's disk is full: try again once its operator has made room",
	"53200": "the database is out of memory: try again shortly",
	"53300": "the database has too many connections: try again shortly",
	"25006": "the database is read-only, as a standby is: try again once it takes writes",
}

// sqlState returns the code of an error that the server sent, or "".
func sqlState(err error) string {
	if fromServer, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fromServer.Code
	}
	return ""
}

// transient reports whether a retry can help. The classes are connection, transaction
// state (read-only, timed out), rollback, resources, locks, operator intervention and system error.
func transient(code string) bool {
	return len(code) == 5 && slices.Contains([]string{"08", "25", "40", "53", "55", "57", "58"}, code[:2])
}
