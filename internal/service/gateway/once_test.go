package gateway_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestParallelRepeatsOnTwoReplicasRunOnce(t *testing.T) {
	h := start(t)
	endpoint := serve(t, h, acting("acme/pay"))
	replicas := []*hubtest.Hub{h, h.Join()}
	release := stall(t, endpoint)
	var replies []<-chan *hubtest.Reply
	for i := range 50 {
		replies = append(replies, background(func() *hubtest.Reply { return post(replicas[i%2].Caller, "acme/pay", numbered("r1")) }))
	}
	awaitCalls(t, endpoint, 1)
	impatient := numbered("r1")
	impatient.TimeoutMS = 100
	assert.Contains(t, refused(t, post(h.Caller, "acme/pay", impatient), api.CodeSkillTimeout).Message, "still under way")
	release()

	replayed, traces := map[bool]int{}, map[string]bool{}
	for _, reply := range replies {
		envelope := served(t, <-reply)
		assert.JSONEq(t, `{"text": "hello"}`, string(envelope.Result))
		replayed[envelope.Replayed]++
		traces[envelope.TraceID] = true
	}
	assert.Equal(t, map[bool]int{false: 1, true: 49}, replayed)
	assert.Len(t, traces, 1)
	assert.Len(t, invoked(endpoint), 1)
}

func TestRequestIDBelongsToOneCallerSkillAndParamsForADay(t *testing.T) {
	h := start(t)
	for _, draft := range []hubtest.Draft{acting("acme/pay"), acting("acme/refund"), idempotent("acme/quote")} {
		h.Publish(draft)
	}
	const body = `{"request_id": "r1", "params": {"text": "a", "n": 9007199254740992}}`
	replayed := func(c *hubtest.Caller, id, body string) bool { return served(t, post(c, id, body)).Replayed }
	assert.False(t, replayed(h.Caller, "acme/pay", body))
	assert.True(t, replayed(h.Caller, "ACME/pay", `{"request_id":"r1","params":{"n":9007199254740992,"text":"\u0061"}}`))
	refused(t, post(h.Caller, "acme/pay", `{"request_id": "r1", "params": {"text": "a", "n": 9007199254740993}}`), api.CodeRequestIDReused)
	assert.False(t, replayed(h.With(api.ScopeInvoke), "acme/pay", body))
	assert.False(t, replayed(h.Caller, "acme/refund", body))
	assert.False(t, replayed(h.Caller, "acme/quote", body))
	assert.False(t, replayed(h.Caller, "acme/quote", body))

	h.Publish(acting("acme/pay@1.1.0"))
	h.Clock.Advance(24*time.Hour - time.Second)
	assert.True(t, replayed(h.Caller, "acme/pay", body))
	h.Clock.Advance(time.Second)
	assert.False(t, replayed(h.Caller, "acme/pay", body))
	assert.Len(t, invoked(h.Endpoint), 6)
}

func TestIDIsFreedOnlyIfNothingWasSent(t *testing.T) {
	h := start(t)
	serve(t, h, acting("acme/pay")).Close()
	refused(t, post(h.Caller, "acme/pay", numbered("r1")), api.CodeSkillUnreachable)
	endpoint := serve(t, h, acting("acme/pay@1.0.1"))
	assert.False(t, served(t, post(h.Caller, "acme/pay", numbered("r1"))).Replayed)

	endpoint.Play(hubtest.Hang)
	actsThenStalls := numbered("r2")
	actsThenStalls.TimeoutMS = 700
	refused(t, post(h.Caller, "acme/pay", actsThenStalls), api.CodeSkillTimeout)
	endpoint.Play(hubtest.Echo)
	assert.True(t, refused(t, post(h.Caller, "acme/pay", numbered("r2")), api.CodeSkillTimeout).Replayed)
	assert.Len(t, invoked(endpoint), 2)
}

func TestRepeatOutwaitsALiveHolderButNotADeadOne(t *testing.T) {
	h := start(t)
	slow, lost := serve(t, h, acting("acme/slow")), serve(t, h, acting("acme/lost"))
	doomed := h.Join()
	releaseSlow, releaseLost := stall(t, slow), stall(t, lost)
	alive := background(func() *hubtest.Reply { return post(h.Caller, "acme/slow", numbered("r1")) })
	awaitCalls(t, slow, 1)
	waiting := background(func() *hubtest.Reply { return post(h.Caller, "acme/slow", numbered("r1")) })
	dying := background(func() *hubtest.Reply { return post(doomed.Caller, "acme/lost", numbered("r1")) })
	awaitCalls(t, lost, 1)
	doomed.Replica.Close()

	// This takes a whole lease, so by then the older claim stands only if it was renewed.
	refused(t, post(h.Caller, "acme/lost", numbered("r1")), api.CodeOutcomeUnknown)
	releaseSlow()
	served(t, <-alive)
	assert.True(t, served(t, <-waiting).Replayed)
	releaseLost()
	<-dying
	refused(t, post(h.Caller, "acme/lost", numbered("r1")), api.CodeOutcomeUnknown)
	assert.Len(t, invoked(lost), 1)
}

func TestCallGoesOnWhenItsCallerHangsUp(t *testing.T) {
	h := start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	endpoint := serve(t, h, acting("acme/pay"))
	gone := make(chan struct{})
	endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		hangUp()
		<-gone
		crash(w, call)
	})
	err := postUntil(ctx, h.Caller, "acme/pay")
	close(gone)
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, expect(t, post(h.Caller, "acme/pay", numbered("r1")), http.StatusBadGateway, api.CodeInternal).Replayed)
	assert.Len(t, invoked(endpoint), 1)
}
