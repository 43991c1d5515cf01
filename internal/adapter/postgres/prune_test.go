package postgres

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/pgtest"
)

// backlog gives each table more than a batch of old rows, and one young one.
const backlog = `
CREATE VIEW aged AS SELECT n, n::text AS id, now() - CASE n WHEN 0 THEN interval '0' ELSE interval '2 days' END AS at FROM generate_series(0, 1001) n;
INSERT INTO namespaces VALUES ('a', 'a', 'a', 'public', '', false, '{}', '');
INSERT INTO skills (key, namespace_key, namespace, name, kind, renewed_at) VALUES ('a/b', 'a', 'a', 'b', 'endpoint', now());
INSERT INTO changes (kind, keys, at) SELECT 'token', '{}', at FROM aged;
INSERT INTO tallies SELECT 1, at, id, false, 0, 0, 0, 0, '{}' FROM aged;
INSERT INTO reported_calls SELECT 1, '', id, at FROM aged;
INSERT INTO calls (at, request_id, trace_id, skill_key, caller, entry) SELECT at, id, '', '', '', '' FROM aged;
INSERT INTO claims SELECT '', '', id, '', at, id, at, '' FROM aged;
INSERT INTO tasks SELECT id, '', '', '', '', '', '', at, at, NULL FROM aged;
INSERT INTO task_calls SELECT id, '' FROM aged;
INSERT INTO approvals (task_id, namespace_key, hook, message, depth, expires_at) SELECT id, '', '', '', 0, at FROM aged;
INSERT INTO tasks SELECT 'open', '', '', '', '', '', '', at, at, now() FROM aged WHERE n = 1;
INSERT INTO quotas SELECT id, '', at, 1 FROM aged;
INSERT INTO uploads SELECT '', id, 'x', at FROM aged;
INSERT INTO plugin_versions SELECT '', id, '{}', 'x', false, at FROM aged;
INSERT INTO plugin_versions VALUES ('', 'staged', '{}', 'x', false, NULL);`

func count(t *testing.T, store *Store, rows string) (n int) {
	t.Helper()
	require.NoError(t, store.pool.QueryRow(t.Context(), "SELECT count(*) FROM "+rows).Scan(&n))
	return n
}

func TestPruningClearsABacklogAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	store, ctx, before := open(t, pgtest.Database(t)), t.Context(), time.Now().Add(-24*time.Hour)
	execute(t, store, backlog)

	cutShort, cancel := context.WithCancel(ctx)
	defer cancel()
	require.Error(t, prune(cutShort, func(ctx context.Context, before time.Time, most int32) (int64, error) {
		defer cancel()
		return store.q.PruneCalls(ctx, before, most)
	}, before, 100))
	require.Equal(t, 902, count(t, store, "calls"), "a run that is cut short keeps its batches")

	require.NoError(t, errors.Join(store.Prune(ctx, before, before), store.PruneGateway(ctx, before, before, before),
		store.PruneQuotas(ctx, before), store.PruneUploads(ctx, before), store.PrunePluginArchives(ctx, before)))
	for rows, want := range map[string]int{
		"changes": 1, "tallies": 1, "reported_calls": 1, "calls": 1, "claims": 1, "task_calls": 1, "approvals": 1, "quotas": 1, "uploads": 1,
		"tasks": 2, "tasks WHERE id IN ('0', 'open')": 2, "plugin_versions": 1003, "plugin_versions WHERE archive <> ''": 2,
	} {
		assert.Equal(t, want, count(t, store, rows), rows)
	}
}
