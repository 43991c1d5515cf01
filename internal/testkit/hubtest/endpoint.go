package hubtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"skillshub/api"
)

// Call is one request that an Endpoint received.
type Call struct {
	// InvokeRequest is empty if the body is not one, as a webhook's is not.
	api.InvokeRequest
	Request *http.Request
	Body    []byte
}

// Script answers a call.
type Script func(http.ResponseWriter, Call)

// Endpoint is a real server that plays any skill, or a webhook's receiver.
type Endpoint struct {
	URL string
	// Close makes the endpoint refuse connections.
	Close func()

	mu     sync.Mutex
	script Script
	calls  []Call
}

// NewEndpoint serves Echo until t ends.
func NewEndpoint(t testing.TB) *Endpoint {
	t.Helper()
	e := &Endpoint{script: Echo}
	server := httptest.NewServer(http.HandlerFunc(e.serve))
	e.URL, e.Close = server.URL, func() {
		server.CloseClientConnections()
		server.Close()
	}
	t.Cleanup(e.Close)
	return e
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	call := Call{Request: r}
	call.Body, _ = io.ReadAll(r.Body)
	_ = json.Unmarshal(call.Body, &call.InvokeRequest)
	e.mu.Lock()
	e.calls = append(e.calls, call)
	script := e.script
	e.mu.Unlock()
	script(w, call)
}

// Play sets how later calls are answered.
func (e *Endpoint) Play(script Script) *Endpoint {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.script = script
	return e
}

// Calls returns what has arrived so far, oldest first.
func (e *Endpoint) Calls() []Call {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.calls)
}

// Echo is a well-behaved skill. It passes a self-check, refuses empty params, and
// gives any others back as its result.
func Echo(w http.ResponseWriter, call Call) {
	reply := api.Envelope{Status: api.StatusOK, Result: call.Params}
	if call.Context["mode"] != api.ModeSelfCheck && string(call.Params) == "{}" {
		reply = api.Envelope{Status: api.StatusError, Code: string(api.CodeInvalidParam), Message: "params are required"}
	}
	Answer(http.StatusOK, reply)(w, call)
}

// Answer always gives one reply. A body that is not a string or []byte goes as JSON.
func Answer(status int, body any) Script {
	return func(w http.ResponseWriter, _ Call) {
		w.WriteHeader(status)
		_, _ = w.Write(encode(body))
	}
}

// Hang stays silent until the caller gives up.
func Hang(_ http.ResponseWriter, call Call) { <-call.Request.Context().Done() }
