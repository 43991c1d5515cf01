package runner

import (
	"context"
	"errors"
	"io"
	"log/slog"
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
	"skillshub/internal/adapter/sandbox"
	"skillshub/internal/format/bundle"
	"skillshub/internal/format/manifest"
	"skillshub/internal/transport"
	"skillshub/internal/transport/endpoint"
	"skillshub/internal/transport/script"
)

const (
	secret       = "a-secret-of-enough-length"
	needsAnInput = `{"skill": {"namespace": "acme", "name": "job", "version": "1.0.0", "entry": "main.sh", "timeout_ms": 60000,
		"input_schema": {"type": "object", "required": ["n"]}}}`
)

// unsandboxed returns a runner whose sandbox does not work, so that it starts nothing.
func unsandboxed(t *testing.T) *Runner {
	t.Helper()
	box, err := sandbox.Open(t.Context(), sandbox.Options{Bubblewrap: "no-such-bwrap"})
	require.NoError(t, err)
	r, err := Open(box, Options{
		Limits: sandbox.Limits{Timeout: time.Minute}, MaxScripts: 1, CacheDir: t.TempDir(), CacheBytes: 1 << 20, Logger: slog.New(slog.DiscardHandler),
	})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	return r
}

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func newTarget(reads *atomic.Int32) transport.Target {
	described := &manifest.Manifest{JSON: []byte(needsAnInput)}
	return transport.Target{Digest: "sha256:../one", Manifest: described, Files: func(context.Context) (*bundle.Bundle, error) {
		reads.Add(1)
		return bundle.New("", []bundle.File{{Path: "main.sh", Data: []byte("true")}})
	}}
}

func callWith(params string) transport.Call {
	return transport.Call{Timeout: time.Minute, Request: api.InvokeRequest{RequestID: "r1", Params: []byte(params)}}
}

func failureOf(t *testing.T, err error) *outbound.Failure {
	t.Helper()
	failure, ok := errors.AsType[*outbound.Failure](err)
	require.True(t, ok, "got %v", err)
	return failure
}

func get(t *testing.T, handler http.Handler, path string) (int, string) {
	t.Helper()
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
	return reply.Code, reply.Body.String()
}

func TestFilesTravelOnlyToARunnerThatLacksThem(t *testing.T) {
	t.Parallel()
	runners := []http.Handler{unsandboxed(t).Handler(secret), unsandboxed(t).Handler(secret)}
	var turn, reads atomic.Int32
	hub := script.New(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The repeat goes to another runner than the one that asked, and so does all that follows.
		runners[min(turn.Add(1)-1, 1)].ServeHTTP(w, r)
	}))+"/", secret)
	for range 3 {
		reply, err := hub.Invoke(t.Context(), newTarget(&reads), callWith(`{}`))
		require.NoError(t, err)
		assert.Equal(t, []any{http.StatusBadRequest, "INVALID_PARAM", "r1"}, []any{reply.HTTPStatus, reply.Code, reply.RequestID})
	}
	assert.Equal(t, []int32{4, 1}, []int32{turn.Load(), reads.Load()})
}

func TestWhatStartsNothingIsNotSent(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*Runner, *transport.Target){
		"no working sandbox": func(*Runner, *transport.Target) {},
		`no writable folder "out"`: func(_ *Runner, s *transport.Target) {
			s.Trust = api.Trust{Level: api.TrustWritable, Folders: []string{"out"}}
		},
		"trust level":             func(_ *Runner, s *transport.Target) { s.Trust.Level = "root" },
		"manifest cannot be read": func(_ *Runner, s *transport.Target) { s.Manifest.JSON = []byte(`[]`) },
		"has no file": func(_ *Runner, s *transport.Target) {
			s.Manifest.JSON = []byte(strings.Replace(needsAnInput, "main.sh", "../lock", 1))
		},
		"--cache-size":  func(r *Runner, _ *transport.Target) { r.cache.maxBytes = 1 },
		"shutting down": func(r *Runner, s *transport.Target) { s.Trust.Level = api.TrustSubprocess; r.Drain() },
		"--max-scripts": func(r *Runner, s *transport.Target) {
			s.Trust.Level = api.TrustSubprocess
			r.queue.running <- struct{}{}
		},
		"could not read the script's files": func(_ *Runner, s *transport.Target) {
			s.Files = func(context.Context) (*bundle.Bundle, error) { return nil, io.ErrClosedPipe }
		},
	} {
		r, s := unsandboxed(t), newTarget(new(atomic.Int32))
		change(r, &s)
		_, err := script.New(serve(t, r.Handler(secret)), secret).Invoke(t.Context(), s, callWith(`{"n": 1}`))
		assert.ErrorContains(t, err, want)
		assert.False(t, failureOf(t, err).Sent, want)
	}
}

func TestAProxysAnswerSaysWhetherTheCallMayHaveArrived(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the secret followed a redirect") }))
	for status, sent := range map[int]bool{307: false, 404: false, 413: false, 502: true, 503: true, 200: true} {
		proxy := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, status) }))
		_, err := script.New(proxy, secret).Invoke(t.Context(), newTarget(new(atomic.Int32)), callWith(`{}`))
		assert.Equal(t, sent, failureOf(t, err).Sent, status)
	}
}

func TestOnlyTheSecretOpensARunner(t *testing.T) {
	t.Parallel()
	url := serve(t, unsandboxed(t).Handler(secret))
	var reads atomic.Int32
	for _, wrong := range []string{"", secret[1:], secret + "x", strings.ToUpper(secret)} {
		_, err := script.New(url, wrong).Invoke(t.Context(), newTarget(&reads), callWith(`{}`))
		assert.ErrorContains(t, err, SecretVariable)
		assert.False(t, failureOf(t, err).Sent)
	}
	assert.Zero(t, reads.Load())

	// An endpoint at the runner's address is neither let past the guard nor given the secret.
	for reason, allow := range map[string][]netip.Prefix{api.ReasonBlockedAddress: nil, api.ReasonUnauthorized: {netip.MustParsePrefix("127.0.0.1/32")}} {
		target := transport.Target{Endpoint: url + api.RunnerPath, Manifest: new(manifest.Manifest)}
		_, err := endpoint.New(outbound.New(outbound.NewGuard(allow))).Invoke(t.Context(), target, callWith(`{}`))
		assert.Equal(t, reason, failureOf(t, err).Reason)
	}
	assert.NoError(t, CheckSecret("0123456789abcdef"))
	for _, weak := range []string{"", "0123456789abcde", "01234567\n89abcdef"} {
		assert.ErrorContains(t, CheckSecret(weak), SecretVariable)
	}
}

func TestMalformedCalls(t *testing.T) {
	t.Parallel()
	handler := unsandboxed(t).Handler(secret)
	line := `{"digest": "d", "manifest": ` + strings.ReplaceAll(needsAnInput, "\n", "") + "}\n"
	for _, body := range []string{"", "{", "{}", line + "no zip", strings.Repeat(" ", maxCallBytes) + line} {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodPost, api.RunnerPath, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+secret)
		handler.ServeHTTP(reply, request)
		assert.Equal(t, http.StatusBadRequest, reply.Code)
		assert.Contains(t, reply.Body.String(), api.CauseBadCall)
	}
	_, series := get(t, handler, "/metrics")
	assert.Contains(t, series, `skillshub_runner_calls_total{outcome="bad_call"} 5`)
	assert.Contains(t, series, "skillshub_runner_sandbox_available 0")
}

func TestReadiness(t *testing.T) {
	t.Parallel()
	r := unsandboxed(t)
	status, body := get(t, r.Handler(secret), "/readyz")
	assert.Equal(t, http.StatusOK, status)
	assert.Contains(t, body, "cannot be confined")
	assert.Contains(t, body, `"limits":"rlimits"`)
	r.Drain()
	for path, want := range map[string]int{"/readyz": http.StatusServiceUnavailable, "/healthz": http.StatusOK} {
		status, _ = get(t, r.Handler(secret), path)
		assert.Equal(t, want, status, path)
	}
}
