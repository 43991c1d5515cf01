package client_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/api/client"
)

func TestOnlyACallWithAnIDIsRepeated(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]int32{"": 1, "r1": 4} {
		var calls atomic.Int32
		hub := connect(t, func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			assert.Equal(t, "/v1/skills/a/b/invoke?version=%5E1", r.RequestURI)
			w.Header().Set("Retry-After", "0")
			answer(w, http.StatusTooManyRequests, "application/json", `{"status": "error", "code": "SKILL_BUSY"}`)
		})
		reply, err := hub.Invoke(t.Context(), "a", "b", "^1", api.GatewayRequest{RequestID: id})
		var failure *client.InvokeError
		require.ErrorAs(t, err, &failure)
		assert.Same(t, reply, failure.Reply)
		assert.Equal(t, api.CodeSkillBusy, api.CodeOf(err))
		assert.Equal(t, want, calls.Load())
	}
}

func TestInvokeRefusesAnotherServicesOK(t *testing.T) {
	t.Parallel()
	hub := connect(t, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, "application/json", `{"status": "ok"}`)
	})
	_, err := hub.InvokeCapability(t.Context(), "c", api.GatewayRequest{})
	assert.ErrorIs(t, err, client.ErrNotHub)
}

func TestWaitOutlastsBrokenStreams(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	hub := connect(t, func(w http.ResponseWriter, _ *http.Request) {
		switch calls.Add(1) {
		case 1:
			answer(w, http.StatusOK, "text/event-stream", ": hi\n\n"+`data: {"status": "in_progress", "task_id": "t", "progress": 0.5}`+"\r\n\r\ndata: {\"sta")
		case 2:
			answer(w, http.StatusBadGateway, "text/html", "<p>Down")
		case 3:
			answer(w, http.StatusOK, "text/event-stream", "data: {\"status\": \"ok\",\ndata: \"result\": 7}\n\n")
		default:
			answer(w, http.StatusNotFound, "application/problem+json", `{"code": "NOT_FOUND"}`)
		}
	})
	var seen []float64
	reply, err := hub.Wait(t.Context(), "t", func(done float64) { seen = append(seen, done) })
	require.NoError(t, err)
	assert.JSONEq(t, "7", string(reply.Result))
	assert.Equal(t, []float64{0.5}, seen)

	_, err = hub.Wait(t.Context(), "t", nil)
	assert.Equal(t, api.CodeNotFound, api.CodeOf(err))
	assert.EqualValues(t, 4, calls.Load())
}

func TestASignatureGoesWithOnePublishOnly(t *testing.T) {
	t.Parallel()
	hub := connect(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, map[string]string{"canary=10": "c2ln"}[r.URL.RawQuery], r.Header.Get(api.HeaderSignature))
		answer(w, http.StatusOK, "application/json", `{"version": "1.0.0"}`)
	})
	for _, options := range []api.PublishOptions{{Canary: 10, Signature: []byte("sig")}, {}} {
		_, err := hub.Publish(t.Context(), []byte("{}"), options)
		require.NoError(t, err)
	}
}
