package postgres

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/testkit/pgtest"
)

func head(t *testing.T, store *Store) Position {
	t.Helper()
	position, err := store.ChangeHead(t.Context())
	require.NoError(t, err)
	return position
}

func execute(t *testing.T, store *Store, statements string) {
	t.Helper()
	_, err := store.pool.Exec(t.Context(), statements)
	require.NoError(t, err)
}

// advance logs one change, and returns the position after it.
func advance(t *testing.T, store *Store) Position {
	t.Helper()
	require.NoError(t, store.Write(t.Context(), revoke("a")))
	return head(t, store)
}

func leadsOn(t *testing.T, store *Store, from Position) bool {
	t.Helper()
	_, _, err := store.ChangesAfter(t.Context(), from)
	if err != nil {
		require.ErrorIs(t, err, ErrLogGap)
	}
	return err == nil
}

func TestPrunedLogLeadsOnOnlyFromWhatIsLeft(t *testing.T) {
	t.Parallel()
	store := open(t, pgtest.Database(t))
	positions := []Position{head(t, store), advance(t, store), advance(t, store), advance(t, store)}
	for _, step := range []struct {
		aged string
		want []bool
	}{{"2", []bool{false, false, true, true}}, {"1, 3", []bool{false, false, false, true}}} {
		execute(t, store, "UPDATE changes SET at = at - interval '25 hours' WHERE position IN ("+step.aged+")")
		require.NoError(t, store.Prune(t.Context(), time.Time{}, time.Time{}))
		assert.Equal(t, step.want, each(positions, func(from Position) bool { return leadsOn(t, store, from) }))
	}
}

func TestRewoundLogNeverLeadsOnFromALostPosition(t *testing.T) {
	t.Parallel()
	store := open(t, pgtest.Database(t))
	kept := advance(t, store)
	execute(t, store, "CREATE TABLE saved AS TABLE change_head")
	lost := advance(t, store)
	execute(t, store, "DELETE FROM changes WHERE position > 1; DELETE FROM change_head; INSERT INTO change_head TABLE saved")
	for _, when := range []string{"behind", "level", "ahead"} {
		assert.False(t, leadsOn(t, store, lost), "with the head %s", when)
		assert.True(t, leadsOn(t, store, kept), "with the head %s", when)
		advance(t, store)
	}
}

func TestHalfRestoredDatabaseIsNotLoaded(t *testing.T) {
	t.Parallel()
	store := open(t, pgtest.Database(t))
	before := advance(t, store)
	execute(t, store, "DROP TRIGGER position_change ON changes")
	assert.False(t, leadsOn(t, store, before))
	_, err := store.ChangeHead(t.Context())
	require.ErrorContains(t, err, "a restore is under way")

	execute(t, store, "CREATE TRIGGER position_change AFTER INSERT ON changes FOR EACH ROW EXECUTE FUNCTION position_change()")
	assert.False(t, leadsOn(t, store, before), "its reader may have seen later writes, which are gone")
	assert.True(t, leadsOn(t, store, head(t, store)))
}
