package runner

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestQueue(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		q, entered := newQueue(1, 1), make(chan error)
		wait := func(ctx context.Context) {
			go func() { _, err := q.enter(ctx); entered <- err }()
			synctest.Wait()
		}
		leave, err := q.enter(t.Context())
		require.NoError(t, err)

		wait(t.Context())
		_, err = q.enter(t.Context())
		require.ErrorContains(t, err, "--max-scripts", "the queue is full")
		leave()
		require.NoError(t, <-entered)

		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wait(impatient)
		require.ErrorContains(t, <-entered, "--max-scripts")

		wait(t.Context())
		q.close()
		require.ErrorContains(t, <-entered, "shutting down")
	})
}
