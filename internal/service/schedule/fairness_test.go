package schedule_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestATokenThatFillsTheSlotsDoesNotBlockAnother(t *testing.T) {
	h := start(t)
	h.Publish(hubtest.Manifest("acme/slow").With("timeout_ms", 120_000))
	h.Publish(hubtest.Manifest("acme/quick").With("endpoint", hubtest.NewEndpoint(t).URL))
	stall(t, h.Endpoint)
	greedy, other := h.With(api.ScopeInvoke), h.With(api.ScopeInvoke)
	put(greedy, "flood", fields{"cron": "@yearly", "skill": "acme/slow", "max_instances": 100})
	for range 5 {
		runNow(greedy, "flood")
	}
	awaitCalls(t, h.Endpoint, 2)

	put(other, "job", fields{"cron": "@yearly", "skill": "acme/quick"})
	runNow(other, "job")
	await(t, other, "job", api.RunSucceeded)
	await(t, greedy, "flood", api.RunRunning, api.RunRunning, api.RunQueued, api.RunQueued, api.RunQueued)
}

func TestTokensTakeTurnsAtTheSlots(t *testing.T) {
	h := start(t, oneSlot)
	release := stall(t, h.Endpoint)
	for _, name := range []string{"a", "b", "c"} {
		creator := h.With(api.ScopeInvoke)
		put(creator, name, fields{"cron": "@yearly", "max_instances": 100})
		for range 3 {
			runNow(creator, name)
		}
		awaitCalls(t, h.Endpoint, 1)
	}
	assert.Len(t, scheduled(h.Endpoint), 1, "a hub with one slot has no spare")

	release()
	awaitCalls(t, h.Endpoint, 9)
	var order []byte
	for _, call := range scheduled(h.Endpoint) {
		order = append(order, call.Context["job"].(string)...)
	}
	assert.Equal(t, "abcabcabc", string(order))
}

func TestLongMessagesDoNotSwellTheHistory(t *testing.T) {
	first := start(t)
	long := strings.Repeat(`界<"`, 1<<16)
	first.Endpoint.Play(hubtest.Answer(http.StatusOK, api.Envelope{Status: api.StatusError, Code: "NO_ROOM", Message: long}))
	put(first.Caller, "job", fields{"cron": "@yearly"})
	for range 10 {
		runNow(first.Caller, "job")
	}
	await(t, first.Caller, "job", slices.Repeat([]string{api.RunFailed}, 10)...)
	// All but the first become rows as the first release stored them. Each reaches a given length at another byte of a character.
	for number := 2; number <= 10; number++ {
		message, err := json.Marshal(strings.Repeat("x", number) + long)
		require.NoError(t, err)
		first.Exec("UPDATE schedule_runs SET outcome = $1 WHERE number = $2", []byte(`{"code":"NO_ROOM","message":`+string(message)+`}`), number)
	}

	h, bytesRead := first.JoinMetered()
	var runs []api.Run
	assert.Less(t, bytesRead(func() { runs = history(t, h.Client, "job") }), 1<<20)
	for _, run := range runs {
		require.LessOrEqual(t, len(run.Message), 4096)
		assert.Equal(t, "NO_ROOM", run.Code)
		assert.Regexp(t, `^x*界<".*… \[cut`, run.Message)
	}
}
