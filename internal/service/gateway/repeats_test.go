package gateway_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/api"
	"skillshub/internal/testkit/hubtest"
)

func TestOnlySoManyRepeatsWait(t *testing.T) {
	const mayWait, excess = 32, 5
	h := start(t)
	endpoint := serve(t, h, acting("acme/pay"))
	release := stall(t, endpoint)
	replies := make(chan *hubtest.Reply, 1+mayWait+excess)
	for range cap(replies) {
		go func() { replies <- post(h.Caller, "acme/pay", numbered("r1")) }()
	}
	for range excess {
		expect(t, <-replies, http.StatusTooManyRequests, api.CodeRateLimited)
	}
	release()
	for range 1 + mayWait {
		served(t, <-replies)
	}
	assert.True(t, served(t, post(h.Caller, "acme/pay", numbered("r1"))).Replayed)
	assert.Len(t, invoked(endpoint), 1)
}
