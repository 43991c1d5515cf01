package endpoint

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"skillshub/api"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
)

const okReply = `{"status":"ok","result":{}}`

// testClient calls a URL as a skill, or as a webhook.
type testClient struct{ *outbound.Client }

type testCall struct {
	transport.Call
	URL, Version string
}

func callOf(url string) testCall {
	return testCall{Call: transport.Call{Timeout: time.Minute}, URL: url}
}

func (c testClient) Invoke(ctx context.Context, call testCall) (transport.Reply, error) {
	target := transport.Target{Endpoint: call.URL, Manifest: &manifest.Manifest{Spec: api.Spec{Version: call.Version}}}
	return New(c.Client).Invoke(ctx, target, call.Call)
}

func allowing(allow ...netip.Prefix) testClient {
	return testClient{outbound.New(outbound.NewGuard(allow))}
}

// serve starts an endpoint, and a client that may call it.
func serve(t *testing.T, handler http.HandlerFunc) (testClient, testCall) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client := allowing(netip.MustParsePrefix("127.0.0.1/32"))
	t.Cleanup(client.Close)
	return client, callOf(server.URL)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func requireFailure(t *testing.T, err error, reason string, sent bool) outbound.Failure {
	t.Helper()
	var failure *outbound.Failure
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, reason, failure.Reason, failure.Message)
	assert.Equal(t, sent, failure.Sent, "Sent")
	assert.NotContains(t, failure.Message, "SECRET")
	return *failure
}

func TestGuardAppliesToTheResolvedAddress(t *testing.T) {
	t.Parallel()
	_, call := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a blocked endpoint was called") })
	client := allowing()
	for _, call.URL = range []string{call.URL, strings.Replace(call.URL, "127.0.0.1", "localhost", 1)} {
		_, err := client.Invoke(t.Context(), call)
		assert.Contains(t, requireFailure(t, err, api.ReasonBlockedAddress, false).Message, "--endpoint-allow")
		requireFailure(t, client.Post(t.Context(), call.URL, nil, []byte("{}")), api.ReasonBlockedAddress, false)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/", r.URL.Path)
		http.Redirect(w, r, "/SECRET", http.StatusTemporaryRedirect)
	})
	_, err := client.Invoke(t.Context(), call)
	assert.Contains(t, requireFailure(t, err, api.ReasonNotProtocol, true).Message, "redirect")
}

func TestNothingIsSentWithoutAConnection(t *testing.T) {
	t.Parallel()
	client, plain := serve(t, answer(http.StatusOK, okReply))
	untrusted := httptest.NewTLSServer(answer(http.StatusOK, okReply))
	defer untrusted.Close()
	for url, cause := range map[string]string{
		untrusted.URL: "certificate",
		strings.Replace(plain.URL, "http", "https", 1): "does not speak TLS",
		"http://:{PORT}": "not a URL",
		"skills":         "not a URL",
	} {
		_, err := client.Invoke(t.Context(), callOf(url))
		assert.Contains(t, requireFailure(t, err, api.ReasonUnreachable, false).Message, cause)
	}
}

func TestTimeoutCoversTheBody(t *testing.T) {
	t.Parallel()
	client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, okReply[:5])
		assert.NoError(t, http.NewResponseController(w).Flush())
		<-r.Context().Done()
	})
	call.Timeout = time.Second
	_, err := client.Invoke(t.Context(), call)
	requireFailure(t, err, api.ReasonTimeout, true)
}

func TestCancellingIsNotTheSkillsFailure(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	client, call := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	_, err := client.Invoke(ctx, call)
	require.ErrorIs(t, err, context.Canceled)
}

func TestRequestThatArrivedIsNotSentAgain(t *testing.T) {
	t.Parallel()
	for _, header := range []http.Header{nil, {"Idempotency-Key": {"1"}}} {
		var calls atomic.Int32
		var firstPeer atomic.Value
		client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if calls.Add(1) == 2 {
				assert.Equal(t, firstPeer.Load(), r.RemoteAddr, "the connection is reused")
				panic(http.ErrAbortHandler)
			}
			firstPeer.Store(r.RemoteAddr)
			_, _ = io.WriteString(w, okReply)
		})
		call.Header = header
		_, err := client.Invoke(t.Context(), call)
		require.NoError(t, err)
		_, err = client.Invoke(t.Context(), call)
		requireFailure(t, err, api.ReasonUnreachable, true)
		assert.EqualValues(t, 2, calls.Load())
	}
}

func TestReplyThatIsNotHTTPIsNotQuoted(t *testing.T) {
	t.Parallel()
	client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if conn, _, err := http.NewResponseController(w).Hijack(); assert.NoError(t, err) {
			_, _ = io.WriteString(conn, "SECRET\r\n\r\n")
			_ = conn.Close()
		}
	})
	_, err := client.Invoke(t.Context(), call)
	requireFailure(t, err, api.ReasonNotProtocol, true)
}

func TestPost(t *testing.T) {
	t.Parallel()
	client, call := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.JSONEq(t, `{"event":"x"}`, string(body))
		assert.Equal(t, "7", r.Header.Get("Webhook-Id"))
		w.WriteHeader(http.StatusNoContent)
	})
	require.NoError(t, client.Post(t.Context(), call.URL, http.Header{"Webhook-Id": {"7"}}, []byte(`{"event":"x"}`)))

	client, call = serve(t, answer(http.StatusBadGateway, "SECRET"))
	failure := requireFailure(t, client.Post(t.Context(), call.URL, nil, []byte("{}")), api.ReasonNotProtocol, true)
	assert.Equal(t, http.StatusBadGateway, failure.HTTPStatus)
}
