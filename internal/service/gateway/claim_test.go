package gateway_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestParallelRepeatsOnTwoReplicasRunOnce(t *testing.T) {
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay"))
	replicas := []*hubtest.Hub{h, h.Join()}
	release := calltest.Stall(t, endpoint)
	var replies []<-chan *hubtest.Reply
	for i := range 50 {
		replies = append(replies, calltest.Background(func() *hubtest.Reply { return calltest.Post(replicas[i%2].Caller, "acme/pay", calltest.Numbered("r1")) }))
	}
	calltest.AwaitCalls(t, endpoint, 1)
	impatient := calltest.Numbered("r1")
	impatient.TimeoutMS = 100
	assert.Contains(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", impatient), api.CodeSkillTimeout).Message, "still under way")
	release()

	replayed, traces := map[bool]int{}, map[string]bool{}
	for _, reply := range replies {
		envelope := calltest.Served(t, <-reply)
		assert.JSONEq(t, `{"text": "hello"}`, string(envelope.Result))
		replayed[envelope.Replayed]++
		traces[envelope.TraceID] = true
	}
	assert.Equal(t, map[bool]int{false: 1, true: 49}, replayed)
	assert.Len(t, traces, 1)
	assert.Len(t, calltest.Invoked(endpoint), 1)
}

func TestRequestIDBelongsToOneCallerSkillAndParamsForADay(t *testing.T) {
	h := calltest.Start(t)
	for _, draft := range []hubtest.Draft{calltest.Acting("acme/pay"), calltest.Acting("acme/refund"), calltest.Idempotent("acme/quote")} {
		h.Publish(draft)
	}
	const body = `{"request_id": "r1", "params": {"text": "a", "n": 9007199254740992}}`
	replayed := func(c *hubtest.Caller, id, body string) bool {
		return calltest.Served(t, calltest.Post(c, id, body)).Replayed
	}
	assert.False(t, replayed(h.Caller, "acme/pay", body))
	assert.True(t, replayed(h.Caller, "ACME/pay", `{"request_id":"r1","params":{"n":9007199254740992,"text":"\u0061"}}`))
	calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", `{"request_id": "r1", "params": {"text": "a", "n": 9007199254740993}}`), api.CodeRequestIDReused)
	assert.False(t, replayed(h.With(api.ScopeInvoke), "acme/pay", body))
	assert.False(t, replayed(h.Caller, "acme/refund", body))
	assert.False(t, replayed(h.Caller, "acme/quote", body))
	assert.False(t, replayed(h.Caller, "acme/quote", body))

	h.Publish(calltest.Acting("acme/pay@1.1.0"))
	h.Clock.Advance(24*time.Hour - time.Second)
	assert.True(t, replayed(h.Caller, "acme/pay", body))
	h.Clock.Advance(time.Second)
	assert.False(t, replayed(h.Caller, "acme/pay", body))
	assert.Len(t, calltest.Invoked(h.Endpoint), 6)
}

func TestIDIsFreedOnlyIfNothingWasSent(t *testing.T) {
	h := calltest.Start(t)
	calltest.Serve(t, h, calltest.Acting("acme/pay")).Close()
	calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r1")), api.CodeSkillUnreachable)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay@1.0.1"))
	assert.False(t, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r1"))).Replayed)

	endpoint.Play(hubtest.Hang)
	actsThenStalls := calltest.Numbered("r2")
	actsThenStalls.TimeoutMS = 700
	calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", actsThenStalls), api.CodeSkillTimeout)
	endpoint.Play(hubtest.Echo)
	assert.True(t, calltest.Refused(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r2")), api.CodeSkillTimeout).Replayed)
	assert.Len(t, calltest.Invoked(endpoint), 2)
}

func TestRepeatOutwaitsALiveHolderButNotADeadOne(t *testing.T) {
	h := calltest.Start(t)
	slow, lost := calltest.Serve(t, h, calltest.Acting("acme/slow")), calltest.Serve(t, h, calltest.Acting("acme/lost"))
	doomed := h.Join()
	releaseSlow, releaseLost := calltest.Stall(t, slow), calltest.Stall(t, lost)
	alive := calltest.Background(func() *hubtest.Reply { return calltest.Post(h.Caller, "acme/slow", calltest.Numbered("r1")) })
	calltest.AwaitCalls(t, slow, 1)
	waiting := calltest.Background(func() *hubtest.Reply { return calltest.Post(h.Caller, "acme/slow", calltest.Numbered("r1")) })
	dying := calltest.Background(func() *hubtest.Reply { return calltest.Post(doomed.Caller, "acme/lost", calltest.Numbered("r1")) })
	calltest.AwaitCalls(t, lost, 1)
	doomed.Replica.Close()

	// This takes a whole lease, so by then the older claim stands only if it was renewed.
	calltest.Refused(t, calltest.Post(h.Caller, "acme/lost", calltest.Numbered("r1")), api.CodeOutcomeUnknown)
	releaseSlow()
	calltest.Served(t, <-alive)
	assert.True(t, calltest.Served(t, <-waiting).Replayed)
	releaseLost()
	<-dying
	calltest.Refused(t, calltest.Post(h.Caller, "acme/lost", calltest.Numbered("r1")), api.CodeOutcomeUnknown)
	assert.Len(t, calltest.Invoked(lost), 1)
}

func TestCallGoesOnWhenItsCallerHangsUp(t *testing.T) {
	h := calltest.Start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay"))
	gone := make(chan struct{})
	endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		hangUp()
		<-gone
		calltest.Crash(w, call)
	})
	err := postUntil(ctx, h.Caller, "acme/pay")
	close(gone)
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, calltest.Expect(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r1")), http.StatusBadGateway, api.CodeInternal).Replayed)
	assert.Len(t, calltest.Invoked(endpoint), 1)
}
