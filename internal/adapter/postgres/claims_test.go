package postgres

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/pgtest"
)

func claimOf(requestID, holder string) Claim {
	return Claim{Caller: "ann", Target: "acme/pay", RequestID: requestID, Holder: holder, ParamsHash: []byte{1}, At: time.Now()}
}

// inOneGroup runs writes as one group, which they join in the order given.
func inOneGroup(t *testing.T, store *Store, writes ...func()) {
	t.Helper()
	commits, previous := store.commits, make(chan struct{})
	commits.maxWait, commits.lastDone = time.Hour, previous
	var running sync.WaitGroup
	defer running.Wait()
	defer close(previous)
	for i, write := range writes {
		running.Go(write)
		require.Eventually(t, func() bool {
			commits.mu.Lock()
			defer commits.mu.Unlock()
			return commits.forming != nil && len(commits.forming.statements) == i+1
		}, time.Minute, time.Millisecond)
	}
}

func wantClaim(ctx context.Context, t *testing.T, store *Store, claim Claim, want bool) func() {
	t.Helper()
	return func() {
		won, err := store.Claim(ctx, claim, time.Hour, time.Minute)
		assert.NoError(t, err, claim.Holder)
		assert.Equal(t, want, won, claim.Holder)
	}
}

func TestAGroupIsOneCommitWithOneWinnerForEachRequest(t *testing.T) {
	t.Parallel()
	store, ctx := open(t, pgtest.Database(t)), t.Context()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	wantClaim(ctx, t, store, claimOf("old", "0"), true)()

	inOneGroup(t, store,
		wantClaim(cancelled, t, store, claimOf("b", "1"), true),
		wantClaim(ctx, t, store, claimOf("b", "2"), false),
		wantClaim(cancelled, t, store, claimOf("a", "3"), true),
		wantClaim(ctx, t, store, claimOf("old", "4"), false),
		func() { assert.NoError(t, store.FinishClaim(ctx, claimOf("old", "0"), []byte("paid"))) },
	)
	assert.Equal(t, 3, count(t, store, "claims WHERE (request_id, holder) IN (('b', '1'), ('a', '3')) OR outcome = 'paid'"))
	assert.Equal(t, 1, count(t, store, "(SELECT DISTINCT xmin::text FROM claims) AS commits"))
}

func TestARefusedStatementFailsOnlyItsCaller(t *testing.T) {
	t.Parallel()
	store, ctx := open(t, pgtest.Database(t)), t.Context()
	inOneGroup(t, store,
		wantClaim(ctx, t, store, claimOf("a", "1"), true),
		func() {
			_, err := store.Claim(ctx, claimOf("b\x00", "2"), time.Hour, time.Minute)
			assert.ErrorContains(t, err, "0x00")
		},
		wantClaim(ctx, t, store, claimOf("c", "3"), true),
	)
	assert.Equal(t, 2, count(t, store, "claims"))
}

func TestNoClaimIsWonIfItsCommitFails(t *testing.T) {
	t.Parallel()
	store := open(t, pgtest.Database(t))
	execute(t, store, `
		CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON claims INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full()`)
	fails := func(id string) func() {
		return func() {
			won, err := store.Claim(t.Context(), claimOf(id, id), time.Hour, time.Minute)
			assert.False(t, won)
			var problem *api.Problem
			if assert.ErrorAs(t, err, &problem) {
				assert.Equal(t, api.CodeUnavailable, problem.Code)
			}
		}
	}
	inOneGroup(t, store, fails("a"), fails("b"))
	assert.Zero(t, count(t, store, "claims"))
}

func TestALockedRowDoesNotHoldUpLaterGroups(t *testing.T) {
	t.Parallel()
	store, ctx := open(t, pgtest.Database(t)), t.Context()
	wantClaim(ctx, t, store, claimOf("a", "1"), true)()
	var repeat sync.WaitGroup
	defer repeat.Wait()
	require.NoError(t, store.Write(ctx, func(ctx context.Context, tx *Tx) error {
		err := tx.q.FinishClaim(ctx, "1", []byte("paid"))
		repeat.Go(wantClaim(ctx, t, store, claimOf("a", "2"), false))
		require.Eventually(t, func() bool {
			return count(t, store, "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") == 1
		}, time.Minute, time.Millisecond)
		wantClaim(ctx, t, store, claimOf("b", "3"), true)()
		return err
	}))
}

func TestReplicasThatClaimInOppositeOrdersDoNotDeadlock(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	replicas := []*Store{open(t, url), open(t, url)}
	// Slow rows make the two transactions overlap.
	execute(t, replicas[0], `
		CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.03); RETURN NEW; END';
		CREATE TRIGGER slow BEFORE INSERT ON claims FOR EACH ROW EXECUTE FUNCTION slow()`)
	const requests = 10
	var wins [requests]atomic.Int64
	together(len(replicas), func(r int) {
		var writes []func()
		for i := range requests {
			id := []int{i, requests - 1 - i}[r]
			writes = append(writes, func() {
				won, err := replicas[r].Claim(t.Context(), claimOf(fmt.Sprint(id), fmt.Sprint(r, id)), time.Hour, time.Minute)
				if assert.NoError(t, err) && won {
					wins[id].Add(1)
				}
			})
		}
		inOneGroup(t, replicas[r], writes...)
	})
	for id := range wins {
		assert.EqualValues(t, 1, wins[id].Load(), id)
	}
}
