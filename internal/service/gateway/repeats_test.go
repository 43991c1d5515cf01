package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

func TestOnlySoManyRepeatsWait(t *testing.T) {
	const mayWait, excess = 32, 5
	h := calltest.Start(t)
	endpoint := calltest.Serve(t, h, calltest.Acting("acme/pay"))
	release := calltest.Stall(t, endpoint)
	replies := make(chan *hubtest.Reply, 1+mayWait+excess)
	for range cap(replies) {
		go func() { replies <- calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r1")) }()
	}
	for range excess {
		calltest.Expect(t, <-replies, http.StatusTooManyRequests, api.CodeRateLimited)
	}
	release()
	for range 1 + mayWait {
		calltest.Served(t, <-replies)
	}
	assert.True(t, calltest.Served(t, calltest.Post(h.Caller, "acme/pay", calltest.Numbered("r1"))).Replayed)
	assert.Len(t, calltest.Invoked(endpoint), 1)
}
