package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
)

// ChangeKind is a kind of thing that replicas hold in memory. A replica ignores
// kinds that it doesn't know, which a newer release may have logged.
type ChangeKind string

// The kinds of change. Skills, namespaces and toolsets are named by key, tokens and sessions by id.
const (
	SkillChanged     ChangeKind = "skill"
	NamespaceChanged ChangeKind = "namespace"
	TokenChanged     ChangeKind = "token"
	ToolsetChanged   ChangeKind = "toolset"
	SessionEnded     ChangeKind = "session"
	SettingsChanged  ChangeKind = "settings"
	HooksChanged     ChangeKind = "hooks"
	// VectorsChanged names skills whose vectors have been stored.
	VectorsChanged ChangeKind = "vectors"
	// UsesChanged names skills whose learned requests, or their vectors, have changed.
	UsesChanged ChangeKind = "uses"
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

// ErrLogGap means that the log does not continue from a reader's position: rows were
// pruned, or the database was restored or restarted. The reader must reload everything.
var ErrLogGap = errors.New("the change log does not continue from this replica's position")

var errRestoring = errors.New("the change log has no trigger: a restore is under way, or did not finish")

// Position is a place in the change log. A restore can reuse its number, so the stamp
// identifies the row. The era changes with a restore or restart, which may also have
// lost changes that a reader saw beyond its position.
type Position struct {
	number     int64
	stamp, era string
}

// ChangeHead returns the position of the last committed change.
func (r Reader) ChangeHead(ctx context.Context) (Position, error) {
	head, err := r.q.ChangeHead(ctx)
	if err == nil && head.Era == "" {
		err = translate(errRestoring)
	}
	return Position{head.Position, head.Stamp, head.Era}, err
}

// ChangesAfter returns all that changed after a position, and the new position.
func (r Reader) ChangesAfter(ctx context.Context, from Position) (Changes, Position, error) {
	rows, err := r.q.ChangesAfter(ctx, from.number)
	if err != nil {
		return nil, Position{}, err
	} else if len(rows) == 0 {
		return nil, Position{}, ErrLogGap
	}
	head := Position{rows[0].Head, rows[0].Stamp, rows[0].Era}
	if head == from {
		return Changes{}, head, nil
	}
	if head.era != from.era || orZero(rows[0].Follows) != from.stamp || head.number != from.number+int64(len(rows)) {
		return nil, Position{}, ErrLogGap
	}
	changes := Changes{}
	for _, row := range rows {
		changes.add(ChangeKind(orZero(row.Kind)), row.Keys...)
	}
	return changes, head, nil
}

// Listen calls wake after each commit that logged a change, until the connection
// or ctx ends. It is only a hint: readers must poll as well.
func (s *Store) Listen(ctx context.Context, wake func()) error {
	if s.pooled {
		<-ctx.Done()
		return ctx.Err()
	}
	listener, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return translate(err)
	}
	defer func() { _ = listener.Close(ctx) }()
	for _, err = listener.Exec(ctx, "LISTEN skillshub_changes"); err == nil; _, err = listener.WaitForNotification(ctx) {
		wake()
	}
	return translate(err)
}
