package postgres

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"skillshub/internal/adapter/postgres/internal/db"
)

const (
	maxGroup = 64
	// maxGroupWait is how long a group waits for the one before it, so that one
	// stalled connection or locked row does not hold up every later write.
	maxGroupWait = 20 * time.Millisecond
)

// groupCommit gives concurrent one-row statements one round trip and one commit. A statement is
// sent at once if no commit is under way. Those that arrive during one form the next group.
type groupCommit struct {
	pool    *pgxpool.Pool
	maxWait time.Duration

	mu sync.Mutex
	// forming is the group that can still be joined, if any.
	forming *group
	// lastDone is the newest group's done.
	lastDone chan struct{}
}

// group is one transaction. Its first member sends it.
type group struct {
	statements []*statement
	// done is closed once the transaction has ended, and err is set.
	done chan struct{}
	err  error
}

type statement struct {
	// row names the only row that it may lock.
	row  string
	sql  string
	args []any
	tag  pgconn.CommandTag
}

// onRow returns queries whose Exec joins a group. Each must lock no row but the named one.
func (c *groupCommit) onRow(row string) *db.Queries {
	return db.New(groupedConn{conn{c.pool}, c, row})
}

type groupedConn struct {
	conn
	commits *groupCommit
	row     string
}

// Exec returns once the statement's transaction has ended. It ignores cancellation, since
// the transaction is also other callers', and only its end tells what was stored.
func (c groupedConn) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	ctx = context.WithoutCancel(ctx)
	own := &statement{row: c.row, sql: sql, args: args}
	g := c.commits.run(ctx, own)
	if g.err == nil {
		return own.tag, nil
	}
	if code := sqlState(g.err); code != "" && !transient(code) && len(g.statements) > 1 {
		// The server refused one statement, and rolled back all. Only that one's caller should fail.
		return c.conn.Exec(ctx, sql, args...)
	}
	return pgconn.CommandTag{}, translate(g.err)
}

// run adds a statement to a group, and returns the group once it is done.
func (c *groupCommit) run(ctx context.Context, s *statement) *group {
	c.mu.Lock()
	if g := c.forming; g != nil && len(g.statements) < maxGroup {
		g.statements = append(g.statements, s)
		c.mu.Unlock()
		<-g.done
		return g
	}
	g, previous := &group{statements: []*statement{s}, done: make(chan struct{})}, c.lastDone
	c.forming, c.lastDone = g, g.done
	c.mu.Unlock()
	defer close(g.done)

	if previous != nil {
		select {
		case <-previous:
		case <-time.After(c.maxWait):
		}
	}
	c.mu.Lock()
	if c.forming == g {
		c.forming = nil
	}
	c.mu.Unlock()
	g.err = c.commit(ctx, g.statements)
	return g
}

// commit sends a pipeline, which PostgreSQL runs as one transaction.
func (c *groupCommit) commit(ctx context.Context, statements []*statement) error {
	// Every replica locks rows in this order, so two groups cannot deadlock.
	slices.SortStableFunc(statements, func(a, b *statement) int { return strings.Compare(a.row, b.row) })
	var batch pgx.Batch
	for _, s := range statements {
		batch.Queue(s.sql, s.args...).Exec(func(tag pgconn.CommandTag) error {
			s.tag = tag
			return nil
		})
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.pool.SendBatch(ctx, &batch).Close()
}
