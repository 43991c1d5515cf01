package gateway_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/calltest"
	"skillshub/internal/testkit/hubtest"
)

// pour writes until the hub hangs up.
func pour(chunk string, pause time.Duration) hubtest.Script {
	return func(w http.ResponseWriter, _ hubtest.Call) {
		for stream := http.NewResponseController(w); ; time.Sleep(pause) {
			if _, err := io.WriteString(w, chunk); err != nil || stream.Flush() != nil {
				return
			}
		}
	}
}

// It is not parallel, because it reads the whole process's goroutines.
func TestUnrulySkillGivesAClearEnvelopeAndLeaksNothing(t *testing.T) {
	h := hubtest.Start(t)
	endpoints := map[string]*hubtest.Endpoint{}
	for name, c := range map[string]struct {
		script hubtest.Script
		code   api.Code
	}{
		"hangs":     {hubtest.Hang, api.CodeSkillTimeout},
		"drips":     {pour(" ", 10*time.Millisecond), api.CodeSkillTimeout},
		"floods":    {pour(strings.Repeat("x", 1<<16), 0), api.CodeBadReply},
		"html":      {hubtest.Answer(200, "<html>private page</html>"), api.CodeBadReply},
		"unrelated": {hubtest.Answer(200, `{"page": "private page"}`), api.CodeBadReply},
		"locked":    {hubtest.Answer(401, "private page"), api.CodeSkillUnreachable},
		"lies":      {hubtest.Answer(200, `{"status": "ok", "result": {"text": 7}}`), api.CodeBadOutput},
		"confused":  {hubtest.Answer(500, `{"status": "ok", "result": {"text": "private page"}}`), api.CodeBadReply},
		"dies":      {func(http.ResponseWriter, hubtest.Call) { panic(http.ErrAbortHandler) }, api.CodeSkillUnreachable},
	} {
		endpoints[name] = calltest.Serve(t, h, calltest.Idempotent("acme/"+name)).Play(c.script)
		request := calltest.Numbered("r1")
		if c.code == api.CodeSkillTimeout {
			request.TimeoutMS = 150
		}
		reply := calltest.Post(h.Caller, "acme/"+name, request)
		envelope := calltest.Refused(t, reply, c.code)
		assert.Contains(t, envelope.Message, "acme/"+name)
		assert.Empty(t, envelope.Result)
		assert.NotContains(t, string(reply.Body), "private page")
	}

	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	endpoints["hangs"].Play(func(w http.ResponseWriter, call hubtest.Call) {
		hangUp()
		hubtest.Hang(w, call)
	})
	require.ErrorIs(t, postUntil(ctx, h.Caller, "acme/hangs"), context.Canceled)

	// The unruly scripts return only when the hub closes their connections.
	hubtest.Eventually(t, "no call is left on either side", func() bool {
		var stacks bytes.Buffer
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		return !strings.Contains(stacks.String(), "hubtest.(*Endpoint).serve") && !strings.Contains(stacks.String(), "gateway.(*Service).serve")
	})
}

func TestBreakerOpensAndRecovers(t *testing.T) {
	h := calltest.Start(t, calltest.With(gateway.Settings{BreakerPause: time.Hour}))
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/echo"))
	h.Publish(calltest.Idempotent("other/echo").With("endpoint", endpoint.URL))
	trip := func(c *hubtest.Caller) {
		endpoint.Play(calltest.Crash)
		for range 5 {
			calltest.Expect(t, calltest.Post(c, "acme/echo", calltest.Hello), http.StatusBadGateway, api.CodeInternal)
		}
		endpoint.Play(hubtest.Echo)
	}
	trip(h.Caller)
	calltest.Refused(t, calltest.Post(h.Caller, "acme/echo", calltest.Hello), api.CodeCircuitOpen)
	assert.Len(t, calltest.Invoked(endpoint), 5)
	calltest.Served(t, calltest.Post(h.Caller, "other/echo", calltest.Hello))

	brief := h.Join(calltest.With(gateway.Settings{BreakerPause: 50 * time.Millisecond}))
	trip(brief.Caller)
	hubtest.Eventually(t, "the breaker closes", func() bool { return calltest.Post(brief.Caller, "acme/echo", calltest.Hello).Status == http.StatusOK })
	calltest.Served(t, calltest.Post(brief.Caller, "acme/echo", calltest.Hello))
}

func TestNeitherRefusalsNorImpatienceOpenTheBreaker(t *testing.T) {
	h := calltest.Start(t, calltest.With(gateway.Settings{BreakerPause: time.Hour}))
	endpoint := calltest.Serve(t, h, calltest.Idempotent("acme/echo")).Play(calltest.FailWith(http.StatusOK, "NO_RATE"))
	for range 6 {
		calltest.Expect(t, calltest.Post(h.Caller, "acme/echo", calltest.Hello), http.StatusUnprocessableEntity, "NO_RATE")
	}
	endpoint.Play(hubtest.Hang)
	for range 6 {
		calltest.Refused(t, calltest.Post(h.Caller, "acme/echo", `{"params": {"text": "hello"}, "timeout_ms": 20}`), api.CodeSkillTimeout)
	}
	endpoint.Play(hubtest.Echo)
	calltest.Served(t, calltest.Post(h.Caller, "acme/echo", calltest.Hello))
	assert.Equal(t, new(1.0), calltest.HealthOf(h, "acme/echo").SuccessRate)
}

func TestSlowSkillFillsOnlyItsOwnShare(t *testing.T) {
	h := calltest.Start(t, calltest.With(gateway.Settings{MaxConcurrent: 2}))
	slow := calltest.Serve(t, h, calltest.Acting("acme/slow"))
	calltest.Serve(t, h, calltest.Acting("acme/quick"))
	release := calltest.Stall(t, slow)
	call := func() *hubtest.Reply { return calltest.Post(h.Caller, "acme/slow", calltest.Hello) }
	first, second := calltest.Background(call), calltest.Background(call)
	calltest.AwaitCalls(t, slow, 2)

	busy := calltest.Post(h.Caller, "acme/slow", calltest.Numbered("r1"))
	calltest.Refused(t, busy, api.CodeSkillBusy)
	assert.NotEmpty(t, busy.Header.Get("Retry-After"))
	calltest.Served(t, calltest.Post(h.Caller, "acme/quick", calltest.Hello))
	release()
	calltest.Served(t, <-first)
	calltest.Served(t, <-second)
	assert.False(t, calltest.Served(t, calltest.Post(h.Caller, "acme/slow", calltest.Numbered("r1"))).Replayed, "nothing was sent, so the id was freed")
}
