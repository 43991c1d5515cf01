package gateway_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/server/hub"
	"skillshub/internal/service/gateway"
	"skillshub/internal/testkit/hubtest"
	"skillshub/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const hello = `{"params": {"text": "hello"}}`

func start(t *testing.T, options ...hubtest.Option) *hubtest.Hub {
	t.Helper()
	t.Parallel()
	return hubtest.Start(t, options...)
}

func with(settings gateway.Settings) hubtest.Option {
	return func(c *hub.Config) { c.Gateway = settings }
}

// acting and idempotent give a skill more time than a busy machine could take.
func acting(ref string) hubtest.Draft     { return hubtest.Manifest(ref).With("timeout_ms", 20_000) }
func idempotent(ref string) hubtest.Draft { return acting(ref).With("idempotent", true) }

// serve publishes a skill on a server of its own.
func serve(t *testing.T, h *hubtest.Hub, draft hubtest.Draft) *hubtest.Endpoint {
	t.Helper()
	endpoint := hubtest.NewEndpoint(t).Play(func(w http.ResponseWriter, call hubtest.Call) {
		// On a kept connection, the hub could not know that a stopped skill got nothing.
		w.Header().Set("Connection", "close")
		hubtest.Echo(w, call)
	})
	h.Publish(draft.With("endpoint", endpoint.URL))
	return endpoint
}

// invoked leaves out smoke calls and polls.
func invoked(endpoint *hubtest.Endpoint) (calls []hubtest.Call) {
	for _, call := range endpoint.Calls() {
		if call.Request.Header.Get(api.HeaderDepth) != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

func numbered(id string) api.GatewayRequest {
	return api.GatewayRequest{RequestID: id, Params: json.RawMessage(`{"text":"hello"}`)}
}

func post(c *hubtest.Caller, id string, body any) *hubtest.Reply {
	return c.Post("/v1/skills/"+id+"/invoke", body)
}

// postUntil sends the request "r1", and hangs up when ctx ends.
func postUntil(ctx context.Context, c *hubtest.Caller, id string) error {
	body := strings.NewReader(`{"request_id": "r1", "params": {"text": "hello"}}`)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/v1/skills/"+id+"/invoke", body)
	if err != nil {
		return err
	}
	request.Header = c.Header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// expect requires an envelope with a status and a code, which is empty for a success.
func expect(t *testing.T, reply *hubtest.Reply, status int, code api.Code) api.GatewayReply {
	t.Helper()
	envelope := hubtest.Decode[api.GatewayReply](reply.Want(status))
	require.Equal(t, "application/json", reply.Header.Get("Content-Type"))
	require.EqualValues(t, code, envelope.Code, "%s", reply.Body)
	return envelope
}

func served(t *testing.T, reply *hubtest.Reply) api.GatewayReply {
	t.Helper()
	return expect(t, reply, http.StatusOK, "")
}

func refused(t *testing.T, reply *hubtest.Reply, code api.Code) api.GatewayReply {
	t.Helper()
	return expect(t, reply, code.Status(), code)
}

func failWith(status int, code api.Code) hubtest.Script {
	return hubtest.Answer(status, api.Envelope{Status: api.StatusError, Code: string(code), Message: "it went wrong"})
}

var crash = failWith(http.StatusInternalServerError, api.CodeInternal)

// stall makes an endpoint hold its calls until release.
func stall(t *testing.T, endpoint *hubtest.Endpoint) (release func()) {
	t.Helper()
	gate := make(chan struct{})
	release = sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	endpoint.Play(func(w http.ResponseWriter, call hubtest.Call) {
		<-gate
		hubtest.Echo(w, call)
	})
	return release
}

func background(request func() *hubtest.Reply) <-chan *hubtest.Reply {
	reply := make(chan *hubtest.Reply, 1)
	go func() { reply <- request() }()
	return reply
}

func awaitCalls(t *testing.T, endpoint *hubtest.Endpoint, count int) {
	t.Helper()
	hubtest.Eventually(t, "the skill is called", func() bool { return len(invoked(endpoint)) >= count })
}

func makePrivate(h *hubtest.Hub, namespace string) {
	h.Put("/v1/namespaces/"+namespace, `{"visibility": "private"}`).Want(http.StatusOK)
}
