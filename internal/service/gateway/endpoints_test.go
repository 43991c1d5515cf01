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
		endpoints[name] = serve(t, h, idempotent("acme/"+name)).Play(c.script)
		request := numbered("r1")
		if c.code == api.CodeSkillTimeout {
			request.TimeoutMS = 150
		}
		reply := post(h.Caller, "acme/"+name, request)
		envelope := refused(t, reply, c.code)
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
	h := start(t, with(gateway.Settings{BreakerPause: time.Hour}))
	endpoint := serve(t, h, idempotent("acme/echo"))
	h.Publish(idempotent("other/echo").With("endpoint", endpoint.URL))
	trip := func(c *hubtest.Caller) {
		endpoint.Play(crash)
		for range 5 {
			expect(t, post(c, "acme/echo", hello), http.StatusBadGateway, api.CodeInternal)
		}
		endpoint.Play(hubtest.Echo)
	}
	trip(h.Caller)
	refused(t, post(h.Caller, "acme/echo", hello), api.CodeCircuitOpen)
	assert.Len(t, invoked(endpoint), 5)
	served(t, post(h.Caller, "other/echo", hello))

	brief := h.Join(with(gateway.Settings{BreakerPause: 50 * time.Millisecond}))
	trip(brief.Caller)
	hubtest.Eventually(t, "the breaker closes", func() bool { return post(brief.Caller, "acme/echo", hello).Status == http.StatusOK })
	served(t, post(brief.Caller, "acme/echo", hello))
}

func TestNeitherRefusalsNorImpatienceOpenTheBreaker(t *testing.T) {
	h := start(t, with(gateway.Settings{BreakerPause: time.Hour}))
	endpoint := serve(t, h, idempotent("acme/echo")).Play(failWith(http.StatusOK, "NO_RATE"))
	for range 6 {
		expect(t, post(h.Caller, "acme/echo", hello), http.StatusUnprocessableEntity, "NO_RATE")
	}
	endpoint.Play(hubtest.Hang)
	for range 6 {
		refused(t, post(h.Caller, "acme/echo", `{"params": {"text": "hello"}, "timeout_ms": 20}`), api.CodeSkillTimeout)
	}
	endpoint.Play(hubtest.Echo)
	served(t, post(h.Caller, "acme/echo", hello))
	assert.Equal(t, new(1.0), healthOf(h, "acme/echo").SuccessRate)
}

func TestSlowSkillFillsOnlyItsOwnShare(t *testing.T) {
	h := start(t, with(gateway.Settings{MaxConcurrent: 2}))
	slow := serve(t, h, acting("acme/slow"))
	serve(t, h, acting("acme/quick"))
	release := stall(t, slow)
	call := func() *hubtest.Reply { return post(h.Caller, "acme/slow", hello) }
	first, second := background(call), background(call)
	awaitCalls(t, slow, 2)

	busy := post(h.Caller, "acme/slow", numbered("r1"))
	refused(t, busy, api.CodeSkillBusy)
	assert.NotEmpty(t, busy.Header.Get("Retry-After"))
	served(t, post(h.Caller, "acme/quick", hello))
	release()
	served(t, <-first)
	served(t, <-second)
	assert.False(t, served(t, post(h.Caller, "acme/slow", numbered("r1"))).Replayed, "nothing was sent, so the id was freed")
}
