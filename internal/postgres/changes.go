package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"skillshub/internal/postgres/internal/db"
)

// ChangeKind is a kind of thing that replicas hold in memory. A replica passes
// over kinds that it doesn't know, which a later release may have logged.
type ChangeKind string

// The kinds of change. Skills and namespaces are named by key, tokens by id.
const (
	SkillChanged     ChangeKind = "skill"
	NamespaceChanged ChangeKind = "namespace"
	TokenChanged     ChangeKind = "token"
	SettingsChanged  ChangeKind = "settings"
	HooksChanged     ChangeKind = "hooks"
	// VectorsChanged names skills whose vectors have been stored.
	VectorsChanged ChangeKind = "vectors"
)

// Changes is a set of keys for each kind.
type Changes map[ChangeKind]map[string]struct{}

func (c Changes) add(kind ChangeKind, keys ...string) {
	if c[kind] == nil {
		c[kind] = map[string]struct{}{}
	}
	for _, key := range keys {
		c[kind][key] = struct{}{}
	}
}

// Keys lists what changed of one kind.
func (c Changes) Keys(kind ChangeKind) []string { return slices.Collect(maps.Keys(c[kind])) }

// ErrLogGap means that the log no longer leads on from a reader's position: rows
// were pruned, or the database was restored. The reader must load afresh.
var ErrLogGap = errors.New("the change log does not reach back to this replica's position")

// ChangeHead returns the position of the last committed change.
func (r Reader) ChangeHead(ctx context.Context) (int64, error) { return read(ctx, r.q.ChangeHead) }

// ChangesAfter returns all that changed after a position, and the new position.
func (r Reader) ChangesAfter(ctx context.Context, position int64) (Changes, int64, error) {
	rows, err := read(ctx, func(ctx context.Context) ([]db.ChangesAfterRow, error) { return r.q.ChangesAfter(ctx, position) })
	if err != nil {
		return nil, 0, err
	}
	changes, head := Changes{}, int64(-1)
	for _, row := range rows {
		head = row.Head
		if row.Kind != nil {
			changes.add(ChangeKind(*row.Kind), row.Keys...)
			position++
		}
	}
	if position != head {
		return nil, 0, ErrLogGap
	}
	return changes, head, nil
}

// Listen calls wake after each commit that logged a change, until the link or
// ctx ends. It is only a hint: readers must poll as well.
func (s *Store) Listen(ctx context.Context, wake func()) error {
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return translate(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, err = conn.Exec(ctx, "LISTEN skillshub_changes"); err == nil; _, err = conn.WaitForNotification(ctx) {
		wake()
	}
	return translate(err)
}
