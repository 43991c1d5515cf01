package outbound_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/outbound"
	"skillshub/internal/domain/limits"
)

func TestAWaitForMemoryIsNotTheEndpointsTimeout(t *testing.T) {
	t.Parallel()
	const timeout = 2 * time.Second
	large := bytes.Repeat([]byte("a"), 1<<20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(large) }))
	t.Cleanup(server.Close)
	memory := limits.NewCallMemory()
	_, earlier := memory.Begin(t.Context(), "caller")
	require.NoError(t, earlier.ForReply(t.Context(), 1<<30))
	began := time.Now()
	time.AfterFunc(timeout+timeout/4, earlier.End)

	ctx, reservation := memory.Begin(t.Context(), "caller")
	defer reservation.End()
	_, reply, err := outbound.NewUnguarded().Do(ctx, outbound.Request{URL: server.URL, Timeout: timeout})
	require.NoError(t, err)
	assert.Len(t, reply, len(large))
	assert.Greater(t, time.Since(began), timeout, "it waited for the earlier reply")
}
