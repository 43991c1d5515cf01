package limits_test

import (
	"bytes"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

func TestACallersBacklogDelaysNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := limits.NewFairBudget("uploads", 100, 60, time.Minute)
		release, err := budget.Hold(t.Context(), "greedy", 1000)
		require.NoError(t, err)
		var backlog sync.WaitGroup
		for range 10 {
			backlog.Go(func() {
				_, err := budget.Hold(t.Context(), "greedy", 1)
				assert.ErrorContains(t, err, "this caller has too many uploads")
			})
		}
		synctest.Wait()

		began := time.Now()
		_, err = budget.Hold(t.Context(), "other", 40)
		require.NoError(t, err)
		assert.Zero(t, time.Since(began))
		_, err = budget.Hold(t.Context(), "third", 60)
		assert.Equal(t, api.CodeUnavailable, api.CodeOf(err))

		backlog.Wait()
		release()
		_, err = budget.Hold(t.Context(), "third", 60)
		assert.NoError(t, err, "a wait that failed holds nothing")
	})
}

func TestASmallAmountPassesALargeOneThatWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget, began := limits.NewFairBudget("uploads", 100, 60, time.Minute), time.Now()
		release, err := budget.Hold(t.Context(), "greedy", 60)
		require.NoError(t, err)
		var waiting sync.WaitGroup
		waiting.Go(func() {
			_, err := budget.Hold(t.Context(), "greedy too", 60)
			assert.NoError(t, err)
		})
		synctest.Wait()

		_, err = budget.Hold(t.Context(), "modest", 10)
		require.NoError(t, err)
		release()
		waiting.Wait()
		assert.Zero(t, time.Since(began))
	})
}

func TestDenseCallsTakeTurnsAndNeverDeadlock(t *testing.T) {
	dense := bytes.Repeat([]byte(`{"a":0},`), 400_000)
	synctest.Test(t, func(t *testing.T) {
		memory, began := limits.NewCallMemory(), time.Now()
		var calls sync.WaitGroup
		for i := range 20 {
			calls.Go(func() {
				ctx, reservation := memory.Begin(t.Context(), string(rune('a'+i%3)))
				defer reservation.End()
				assert.NoError(t, reservation.ForDecoding(ctx, dense))
				time.Sleep(time.Second)
				assert.NoError(t, reservation.ForReply(ctx, 4<<20))
				assert.NoError(t, reservation.ForDecoding(ctx, dense))
				assert.NoError(t, reservation.ForDecoding(ctx, dense, dense))
				time.Sleep(time.Second)
			})
		}
		calls.Wait()
		assert.Equal(t, 40*time.Second, time.Since(began))
	})
}
