package background_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/service/background"
)

func TestLeaseIsRenewedInTimeThroughErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		failures := []error{api.Problemf(api.CodeUnavailable, "no database"), errors.New("a bug")}
		renewed := time.Now()
		stop := background.KeepLease(t.Context(), slog.New(slog.NewTextHandler(&log, nil)), func(context.Context) (err error) {
			if len(failures) > 0 {
				err, failures = failures[0], failures[1:]
				return err
			}
			assert.Less(t, time.Since(renewed), background.Lease)
			renewed = time.Now()
			return nil
		})
		time.Sleep(time.Minute)
		stop()
		assert.Less(t, time.Since(renewed), background.Lease)
		assert.Contains(t, log.String(), "a bug")
		assert.NotContains(t, log.String(), "no database")
	})
}

func TestStopWaitsForWorkUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finished := 0
		stop := background.Every(t.Context(), slog.New(slog.DiscardHandler), time.Minute, func(ctx context.Context) error {
			time.Sleep(2 * time.Second)
			assert.NoError(t, ctx.Err())
			finished++
			return nil
		})
		time.Sleep(time.Minute + time.Second)
		stop()
		assert.Equal(t, 1, finished)
		time.Sleep(time.Hour)
		assert.Equal(t, 1, finished)
	})
}
