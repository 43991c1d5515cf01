package task_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
)

func TestAStreamReadsItsTaskOnlyWhenItChanges(t *testing.T) {
	first := calltest.Start(t)
	calltest.Serve(t, first, calltest.Acting("acme/long")).Play(calltest.Working("/inner", 0))
	path := beginTask(t, first.Caller, "acme/long")
	first.Stop()
	first.Exec("UPDATE tasks SET next_poll_at = now() + interval '1 hour', reply = $1",
		[]byte(`{"status":"in_progress","message":"`+strings.Repeat("x", 1<<20)+`"}`))
	h, bytesRead := first.JoinMetered()

	next := calltest.Watch(t, h.Caller, path)
	require.NotNil(t, next())
	assert.Less(t, bytesRead(func() {
		h.Exec("UPDATE tasks SET heard_at = now(), reply = reply")
		time.Sleep(time.Second) // several checks for a change
	}), 256<<10)

	h.Exec("UPDATE tasks SET next_poll_at = NULL, reply = $1", []byte(`{"status":"ok","result":{}}`))
	assert.Equal(t, api.StatusOK, next().Status)
	assert.Nil(t, next())
}

func TestOneCallerCannotTakeAllStreams(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/long")).Play(calltest.Working("/inner", 0))
	greedy, other := h.With(api.ScopeInvoke), h.With(api.ScopeInvoke)
	path := beginTask(t, greedy, "acme/long")
	for range 500 {
		calltest.Watch(t, greedy, path)
	}

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, h.URL+path+"/events", nil)
	require.NoError(t, err)
	request.Header = greedy.Header
	refused, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, refused.Body.Close())
	assert.Equal(t, http.StatusTooManyRequests, refused.StatusCode)
	assert.NotNil(t, calltest.Watch(t, other, beginTask(t, other, "acme/long"))())
}
