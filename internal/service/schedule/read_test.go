package schedule_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/domain/access"
	"skillshub/internal/domain/page"
	"skillshub/internal/testkit/hubtest"
)

// It counts allocations, so it does not run in parallel.
func TestListsDoNotDecodeContexts(t *testing.T) {
	const objects = 7000
	h := hubtest.Start(t)
	h.Publish(hubtest.Manifest("acme/report"))
	dense := `[` + strings.Repeat(`{"a":0},`, objects) + `9007199254740993]`
	put(h.Caller, "job", fields{"cron": "@yearly", "context": fields{"rows": json.RawMessage(dense)}})
	runNow(h.Caller, "job")
	await(t, h.Caller, "job", api.RunSucceeded)
	assert.Len(t, scheduled(h.Endpoint)[0].Context["rows"], objects+1)
	assert.Contains(t, string(h.Get("/v1/schedules").Want(http.StatusOK).Body), dense)

	schedules, admin := h.Replica.API.Schedules, access.System("test")
	assert.Less(t, testing.AllocsPerRun(10, func() {
		_, err := schedules.List(t.Context(), admin, page.Request{})
		require.NoError(t, err)
		_, err = schedules.Runs(t.Context(), admin, "job", page.Request{})
		require.NoError(t, err)
	}), float64(objects))
}
