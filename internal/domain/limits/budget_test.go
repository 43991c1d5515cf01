package limits_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/limits"
)

func TestAShareReturnsWhenItsRequestEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		downloads := limits.NewBudget("downloads", 100, time.Minute)
		first, end := context.WithCancel(t.Context())
		require.NoError(t, downloads.Take(first, 1000), "one request may be larger than the room")
		assert.Equal(t, api.CodeUnavailable, api.CodeOf(downloads.Take(t.Context(), 1)))

		time.AfterFunc(time.Second, end)
		assert.NoError(t, downloads.Take(t.Context(), 60))
		assert.NoError(t, downloads.Take(t.Context(), 40))
		assert.Error(t, downloads.Take(t.Context(), 1))
	})
}
