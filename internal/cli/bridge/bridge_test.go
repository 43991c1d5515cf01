package bridge

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize"}`
	patience   = time.Minute
)

// TestMain makes the test binary a stdio server, if its argument says so.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == "be-a-server" {
		serveStdio()
		return
	}
	os.Exit(m.Run())
}

// serveStdio answers with its pid and the line that it read last. It logs each method.
func serveStdio() {
	fmt.Println("a banner that is not JSON")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		method := request.Get("method").Str
		fmt.Fprintln(os.Stderr, "got", method)
		switch method {
		case "crash":
			os.Exit(3)
		case "hang":
			continue
		case "flood":
			fmt.Println(strings.Repeat("x", maxMessageBytes+1))
		case "linger":
			signal.Ignore(syscall.SIGTERM)
			defer time.Sleep(patience)
		case "log":
			fmt.Println(`{"level":"info","id":1}`)
			fmt.Println(`{"level":"warn","id":1,"error":"the cache is cold"}`)
		case "fail":
			fmt.Println(`{"jsonrpc":"2.0","id":1,"error":{"code":7}}`)
			continue
		case "ask":
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/message"}`)
			fmt.Println(`{"jsonrpc":"2.0","id":1,"method":"roots/list"}`)
			lines.Scan()
		}
		if id := request.Get("id"); id.Exists() {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":{"pid":%d,"read":%s}}`+"\n", id.Raw, os.Getpid(), lines.Text())
		}
	}
}

type rig struct {
	*Bridge
	t   *testing.T
	mu  sync.Mutex
	log strings.Builder
}

func start(t *testing.T, options Options) *rig {
	t.Helper()
	r := &rig{t: t}
	if options.Command == nil {
		options.Command = []string{os.Args[0], "be-a-server"}
	}
	options.MaxSessions, options.IdleTimeout = cmp.Or(options.MaxSessions, 4), cmp.Or(options.IdleTimeout, time.Hour)
	options.Logf = func(format string, args ...any) {
		r.mu.Lock()
		defer r.mu.Unlock()
		fmt.Fprintf(&r.log, format+"\n", args...)
	}
	r.Bridge = New(options)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) logged(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.log.String(), text)
}

func (r *rig) post(session, body string, edits ...func(*http.Request)) *httptest.ResponseRecorder {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://127.0.0.1/mcp", strings.NewReader(body))
	request.Header = http.Header{"Content-Type": {"application/json"}, sessionHeader: {session}}
	for _, edit := range edits {
		edit(request)
	}
	response := httptest.NewRecorder()
	r.ServeHTTP(response, request)
	return response
}

func (r *rig) call(session, method string) *httptest.ResponseRecorder {
	return r.post(session, `{"jsonrpc":"2.0","id":1,"method":"`+method+`"}`)
}

func (r *rig) open() (session string, pid int) {
	r.t.Helper()
	response := r.post("", initialize)
	require.NotEmpty(r.t, response.Header().Get(sessionHeader), response.Body.String())
	return response.Header().Get(sessionHeader), pidOf(response)
}

func pidOf(response *httptest.ResponseRecorder) int {
	return int(gjson.Get(response.Body.String(), "result.pid").Int())
}

func isGone(pid int) bool { return syscall.Kill(pid, 0) != nil }

func (r *rig) await(condition func() bool) {
	r.t.Helper()
	require.Eventually(r.t, condition, patience, 5*time.Millisecond)
}

func TestEachSessionHasItsOwnProcessAndEachCallItsOwnAnswer(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	pids := map[int]bool{}
	var calls sync.WaitGroup
	for range 2 {
		session, pid := r.open()
		pids[pid] = true
		for id := range 20 {
			calls.Go(func() {
				response := r.post(session, fmt.Sprintf("{\"id\": %d,\n\"method\": \"echo\", \"params\": [9007199254740993, 1.10, 1e400]}", id))
				assert.Equal(t, pid, pidOf(response))
				assert.Contains(t, response.Body.String(), fmt.Sprintf(`{"id":%d,"method":"echo","params":[9007199254740993,1.10,1e400]}`, id))
			})
		}
	}
	calls.Wait()
	assert.Len(t, pids, 2)
}

func TestACallInFlightFailsWhenItsProcessDies(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"crash", "flood"} {
		r := start(t, Options{MaxSessions: 1})
		session, pid := r.open()
		response := r.call(session, method)
		assert.Equal(t, http.StatusOK, response.Code, "a 400 or a 404 would invite a second try")
		assert.Contains(t, response.Body.String(), "may have acted")
		r.await(func() bool { return len(r.sessions.running) == 0 })
		assert.True(t, isGone(pid))
		assert.Equal(t, http.StatusNotFound, r.call(session, "echo").Code)

		session, pid = r.open()
		assert.Equal(t, pid, pidOf(r.call(session, "echo")))
		assert.Equal(t, 1, r.logged("got "+method))
	}
}

func TestAServerThatCannotStartHoldsNoPlace(t *testing.T) {
	t.Parallel()
	for program, want := range map[string]string{"false": "exited before it answered", "/no/such/program": "cannot start"} {
		r := start(t, Options{Command: []string{program}, MaxSessions: 1})
		for range 2 {
			response := r.post("", initialize)
			assert.Contains(t, response.Body.String(), want)
			assert.Empty(t, response.Header().Get(sessionHeader))
		}
	}
}

func TestAFullBridgeEndsTheSessionIdleLongestAndNeverABusyOne(t *testing.T) {
	t.Parallel()
	r := start(t, Options{MaxSessions: 2})
	first, _ := r.open()
	second, secondPID := r.open()
	r.call(first, "echo")
	third, _ := r.open()
	assert.True(t, isGone(secondPID))
	assert.Equal(t, http.StatusNotFound, r.call(second, "echo").Code)

	go r.call(first, "hang")
	go r.call(third, "hang")
	r.await(func() bool { return r.logged("got hang") == 2 })
	assert.Equal(t, http.StatusTooManyRequests, r.post("", initialize).Code)
	assert.Equal(t, http.StatusConflict, r.call(first, "echo").Code, "its id is in flight")
}

func TestAnIdleSessionEnds(t *testing.T) {
	t.Parallel()
	r := start(t, Options{IdleTimeout: time.Millisecond})
	session, pid := r.open()
	r.await(func() bool { return isGone(pid) })
	assert.Equal(t, http.StatusNotFound, r.call(session, "echo").Code)
}

func TestDeleteStopsEvenAServerThatIgnoresSignals(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	session, pid := r.open()
	r.call(session, "linger")
	assert.Equal(t, http.StatusOK, r.post(session, "", func(r *http.Request) { r.Method = http.MethodDelete }).Code)
	r.await(func() bool { return isGone(pid) })
}

func TestTheBridgeRefusesTheServersRequests(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	session, _ := r.open()
	assert.Equal(t, http.StatusAccepted, r.post(session, `{"jsonrpc":"2.0","method":"notifications/initialized"}`).Code)
	assert.EqualValues(t, codeMethodNotFound, gjson.Get(r.call(session, "ask").Body.String(), "result.read.error.code").Int())
}

func TestALogLineWithARequestsIDIsNotItsAnswer(t *testing.T) {
	t.Parallel()
	r := start(t, Options{})
	session, pid := r.open()
	assert.Equal(t, pid, pidOf(r.call(session, "log")))
	assert.EqualValues(t, 7, gjson.Get(r.call(session, "fail").Body.String(), "error.code").Int())
}

func TestRequestsAreChecked(t *testing.T) {
	t.Parallel()
	header := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	otherHost := func(r *http.Request) { r.Host = "tools.example" }
	open, guarded := start(t, Options{}), start(t, Options{Secret: "s3cret"})
	bearer := header("Authorization", "Bearer s3cret")
	for name, c := range map[string]struct {
		got  *httptest.ResponseRecorder
		want int
	}{
		"a local page":           {open.post("", initialize, header("Origin", "http://localhost:6274")), 200},
		"another site":           {open.post("", initialize, header("Origin", "http://localhost.example")), 403},
		"an opaque origin":       {open.post("", initialize, header("Origin", "null")), 403},
		"another host":           {open.post("", initialize, otherHost), 403},
		"a form":                 {open.post("", initialize, header("Content-Type", "text/plain")), 415},
		"a stream":               {open.post("", "", func(r *http.Request) { r.Method = http.MethodGet }), 405},
		"a batch":                {open.post("", "["+initialize+"]"), 400},
		"not JSON":               {open.post("", "{"), 400},
		"no session":             {open.call("", "server/discover"), 400},
		"too large":              {open.post("", strings.Repeat(" ", maxMessageBytes+1)), 413},
		"no secret":              {guarded.post("", initialize), 401},
		"a wrong secret":         {guarded.post("", initialize, header("Authorization", "Bearer s3cre")), 401},
		"the secret, any host":   {guarded.post("", initialize, bearer, otherHost), 200},
		"the secret, other site": {guarded.post("", initialize, bearer, header("Origin", "https://tools.example")), 403},
	} {
		assert.Equal(t, c.want, c.got.Code, name)
	}
}
