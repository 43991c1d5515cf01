package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/health"
	"skillshub/internal/domain/skill"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t *testing.T, url string) *Store {
	t.Helper()
	store, err := Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return store
}

func together(count int, work func(int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func revoke(id string) func(context.Context, *Tx) error {
	return func(ctx context.Context, tx *Tx) error { return tx.DeleteToken(ctx, id) }
}

func TestStoresOpenAtOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	together(4, func(int) {
		if store, err := Open(t.Context(), url); assert.NoError(t, err) {
			assert.NoError(t, store.Write(t.Context(), revoke("a")))
			store.Close()
		}
	})
}

func TestLogFollowsCommitOrder(t *testing.T) {
	t.Parallel()
	store, ctx := open(t, pgtest.Database(t)), t.Context()
	position := head(t, store)
	var seen []string
	follow := func() {
		changes, head, err := store.Feed.ChangesAfter(ctx, position)
		require.NoError(t, err)
		position, seen = head, append(seen, changes.Keys(TokenChanged)...)
	}

	require.NoError(t, store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		err := errors.Join(tx.q.LogChange(ctx, string(TokenChanged), []string{"slow"}), store.Write(ctx, revoke("quick")))
		follow()
		return err
	}))
	follow()
	require.Equal(t, []string{"quick", "slow"}, seen)

	done, abandoned := make(chan struct{}), errors.New("abandoned")
	go func() {
		defer close(done)
		together(40, func(i int) {
			outcome := []error{nil, abandoned}[i%2]
			assert.ErrorIs(t, store.Write(ctx, func(ctx context.Context, tx *Tx) error {
				return errors.Join(tx.q.LogChange(ctx, string(TokenChanged), []string{fmt.Sprint(i)}), outcome)
			}), outcome)
		})
	}()
	for writing := true; writing; follow() {
		select {
		case <-done:
			writing = false
		default:
		}
	}
	want := []string{"quick", "slow"}
	for i := range 20 {
		want = append(want, fmt.Sprint(2*i))
	}
	assert.ElementsMatch(t, want, seen)
}

func TestTalliesAddUp(t *testing.T) {
	t.Parallel()
	store, ctx := open(t, pgtest.Database(t)), t.Context()
	id, now := skill.ID{Namespace: "a", Name: "b"}, time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	require.NoError(t, store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		return errors.Join(tx.SaveNamespace(ctx, &api.Namespace{Name: "a", Visibility: api.Public}), tx.CreateSkill(ctx, id, "endpoint", now))
	}))
	together(12, func(i int) {
		assert.NoError(t, store.Write(ctx, func(ctx context.Context, tx *Tx) error {
			s, err := tx.LockSkill(ctx, id)
			if err != nil {
				return err
			}
			latency := []health.Histogram{nil, {1}, {0, 0, 2}}[i%3]
			return tx.AddTally(ctx, s, health.Tally{Counts: health.Counts{Successes: 1, Refusals: 2, Failures: 3}, Latency: latency}, now)
		}))
	})
	rows, err := store.RowsOf(ctx, []string{id.Key()})
	require.NoError(t, err)
	tallies, err := store.Tallies(ctx, rows, health.DayOf(now))
	require.NoError(t, err)
	require.Len(t, tallies[rows[0]], 1)
	assert.Equal(t, health.Counts{Successes: 12, Refusals: 24, Failures: 36}, tallies[rows[0]][0].Counts)
	assert.Equal(t, health.Histogram{4, 0, 8}, tallies[rows[0]][0].Latency)
}

func TestCutLinkIsUnavailable(t *testing.T) {
	t.Parallel()
	proxy := pgtest.NewProxy(t, pgtest.Database(t))
	store, ctx := open(t, proxy.URL()), t.Context()
	atCommit := store.Write(ctx, func(context.Context, *Tx) error { proxy.Cut(); return nil })
	_, onRead := store.Permissions(ctx)
	for _, err := range []error{atCommit, onRead, store.Write(ctx, revoke("a"))} {
		var problem *api.Problem
		require.ErrorAs(t, err, &problem)
		assert.Equal(t, api.Problemf(api.CodeUnavailable, "the database is not answering: try again shortly"), problem)
	}
	proxy.Restore()
	assert.NoError(t, store.Write(ctx, revoke("a")))
}
